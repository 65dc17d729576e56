// The transport between ranks that are threads of one process: Mailroom.java's native methods.
#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <stdexcept>

#include "backend/java.h"
#include "backend/transport.h"

namespace percola {
namespace {

class Mailroom {
 public:
  explicit Mailroom(int ranks) {
    for (int rank = 0; rank < ranks; ++rank) desks_.emplace_back(*this, rank);
  }

  // Java has joined the ranks' threads by now, which the thread sanitizer cannot see.
  ~Mailroom() { std::lock_guard<std::mutex> lock(mutex_); }

  Transport* transport(int rank) { return &desks_[rank]; }

  void abort() {
    std::lock_guard<std::mutex> lock(mutex_);
    aborted_ = true;
    for (Desk& desk : desks_) desk.arrived.notify_one();
  }

 private:
  struct Desk : Transport {
    Desk(Mailroom& mailroom, int number) : room(mailroom), rank(number) {}

    void exchange(const Message* sends, size_t sendCount, const Message* receives,
                  size_t receiveCount) override {
      for (size_t i = 0; i < sendCount; ++i) room.post(rank, sends[i]);
      for (size_t i = 0; i < receiveCount; ++i) room.collect(*this, receives[i]);
    }

    bool isMpi() const override { return false; }
    bool takesDeviceMemory() const override { return false; }

    Mailroom& room;
    int rank;
    std::map<int, std::deque<std::vector<char>>> inbox;
    std::condition_variable arrived;
  };

  void post(int from, const Message& message) {
    const char* data = static_cast<const char*>(message.data);
    std::vector<char> letter(data, data + message.bytes);
    Desk& desk = desks_[message.peer];
    std::lock_guard<std::mutex> lock(mutex_);
    desk.inbox[from].push_back(std::move(letter));
    desk.arrived.notify_one();
  }

  void collect(Desk& desk, const Message& message) {
    std::unique_lock<std::mutex> lock(mutex_);
    auto& letters = desk.inbox[message.peer];
    desk.arrived.wait(lock, [&] { return aborted_ || !letters.empty(); });
    if (aborted_) throw std::runtime_error("Another rank failed.");
    std::vector<char> letter = std::move(letters.front());
    letters.pop_front();
    lock.unlock();
    if (letter.size() != message.bytes) throw std::logic_error("A message has the wrong length.");
    memcpy(message.data, letter.data(), message.bytes);
  }

  std::mutex mutex_;
  std::deque<Desk> desks_;
  bool aborted_ = false;
};

}  // namespace
}  // namespace percola

#define MAILROOM(name) JNICALL Java_org_hpcsite_percola_comm_Mailroom_##name

using namespace percola;

extern "C" {

JNIEXPORT jlong MAILROOM(open)(JNIEnv* env, jclass, jint ranks) {
  return guarded(env, [&] { return toHandle(new Mailroom(ranks)); });
}

JNIEXPORT jlong MAILROOM(transport)(JNIEnv*, jclass, jlong room, jint rank) {
  return toHandle(fromHandle<Mailroom>(room)->transport(rank));
}

JNIEXPORT void MAILROOM(abort)(JNIEnv*, jclass, jlong room) { fromHandle<Mailroom>(room)->abort(); }

JNIEXPORT void MAILROOM(close)(JNIEnv*, jclass, jlong room) { delete fromHandle<Mailroom>(room); }

}  // extern "C"
