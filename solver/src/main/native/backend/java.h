// What both shims need to talk to the JVM.
#pragma once

#include <jni.h>

#include <exception>
#include <new>
#include <type_traits>
#include <vector>

namespace percola {

template <class T>
T* fromHandle(jlong handle) {
  return reinterpret_cast<T*>(static_cast<intptr_t>(handle));
}

inline jlong toHandle(const void* pointer) { return reinterpret_cast<intptr_t>(pointer); }

inline void throwInJava(JNIEnv* env, const char* message) {
  if (env->ExceptionCheck()) return;
  jclass type = env->FindClass("org/hpcsite/percola/model/PercolaException");
  if (type != nullptr) env->ThrowNew(type, message);
}

// Runs `body`, and turns a C++ exception into a Java one: crossing JNI would end the process.
template <class Body>
auto guarded(JNIEnv* env, Body body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    throwInJava(env, "Out of memory. Use more nodes, or a smaller grid.");
  } catch (const std::exception& failure) {
    throwInJava(env, failure.what());
  }
  return decltype(body())();
}

inline std::vector<jint> copyOf(JNIEnv* env, jintArray array) {
  std::vector<jint> values(env->GetArrayLength(array));
  env->GetIntArrayRegion(array, 0, jsize(values.size()), values.data());
  return values;
}

inline std::vector<jlong> copyOf(JNIEnv* env, jlongArray array) {
  std::vector<jlong> values(env->GetArrayLength(array));
  env->GetLongArrayRegion(array, 0, jsize(values.size()), values.data());
  return values;
}

inline jlongArray toJava(JNIEnv* env, const std::vector<jlong>& values) {
  jlongArray array = env->NewLongArray(jsize(values.size()));
  if (array != nullptr) env->SetLongArrayRegion(array, 0, jsize(values.size()), values.data());
  return array;
}

}  // namespace percola
