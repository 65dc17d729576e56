package org.hpcsite.percola.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.jni.NativeLibrary;

/** One rank's native backend. It owns every field and program that it makes, until it closes. */
public final class Backend implements AutoCloseable {
  /** A cell's four floats. */
  public static final int QUAD_BYTES = 16;

  private final long handle;
  private final Communicator comm;
  private final List<Program> programs = new ArrayList<>();
  private final List<Field> routes = new ArrayList<>();
  private long nanosInSums;

  public Backend(Hardware hardware, Communicator comm) {
    NativeLibrary.loadKernels();
    this.comm = comm;
    handle =
        NativeKernels.open(
            hardware.threads(), hardware.baseline(), comm.localRank(), comm.transport());
  }

  /** Returns the name that the library was built under, such as cpu or h100. */
  public static String name() {
    NativeLibrary.loadKernels();
    return NativeKernels.backendName();
  }

  /** Returns words of the form key=value, the first of which is the device. */
  public String describe() {
    return NativeKernels.describe(handle);
  }

  /** Returns the free memory of the device, or nothing if fields live on the host. */
  public OptionalLong freeDeviceBytes() {
    long bytes = NativeKernels.freeDeviceBytes(handle);
    return bytes < 0 ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  /** Returns how many ranks, this one included, keep their fields on its device. Collective. */
  public int ranksOnDevice() {
    String description = describe();
    if (description.startsWith("device=none")) {
      return 1;
    }
    // A description holds the device's UUID.
    long own = UUID.nameUUIDFromBytes(description.getBytes(UTF_8)).getLeastSignificantBits();
    long[] all = new long[comm.size()];
    all[comm.rank()] = own;
    return (int) Arrays.stream(comm.sum(all)).filter(device -> device == own).count();
  }

  /** Returns the time spent so far in messages to and from other ranks. */
  public double secondsWaited() {
    return NativeKernels.secondsWaited(handle) + 1e-9 * (double) nanosInSums;
  }

  /** Returns zeroed memory. */
  public Field bytes(long count) {
    return new Field(NativeKernels.allocate(handle, count));
  }

  /** Returns a zeroed field of four floats a slot. */
  public Field quads(int slots) {
    return bytes((long) QUAD_BYTES * slots);
  }

  public Field upload(int[] values) {
    long bytes = (long) Integer.BYTES * values.length;
    Field field = bytes(bytes);
    NativeKernels.upload(handle, field.handle, values, bytes);
    return field;
  }

  /** Returns a field of that many slots, the first of which hold the values. */
  public Field upload(float[] values, int slots) {
    Field field = quads(slots);
    NativeKernels.upload(handle, field.handle, values, (long) Float.BYTES * values.length);
    return field;
  }

  /** Returns the four floats of each of a field's first slots. */
  public float[] download(Field field, int slots) {
    float[] values = new float[4 * slots];
    NativeKernels.download(handle, field.handle, values, (long) QUAD_BYTES * slots);
    return values;
  }

  /** Gives back fields early. No program that names them may run again. */
  public void release(List<Field> fields) {
    for (Field field : fields) {
      NativeKernels.release(handle, field.handle);
    }
  }

  /** Returns the route of an exchange: whom to send how many slots, and whom to receive from. */
  public Field route(int[] sendPeers, int[] sendCounts, int[] receivePeers, int[] receiveCounts) {
    Field route =
        new Field(NativeKernels.route(sendPeers, sendCounts, receivePeers, receiveCounts));
    routes.add(route);
    return route;
  }

  public Program compile(Op op) {
    return compile(List.of(op));
  }

  /** Records operations, leaving out those over no index. One that recurs is stored once. */
  public Program compile(List<Op> ops) {
    IdentityHashMap<Op, Integer> numbers = new IdentityHashMap<>();
    List<Op> distinct = new ArrayList<>();
    int[] sequence = new int[ops.size()];
    int length = 0;
    for (Op op : ops) {
      if (op.begin() < op.end()) {
        Integer number = numbers.putIfAbsent(op, distinct.size());
        sequence[length++] = number == null ? distinct.size() : number;
        if (number == null) {
          distinct.add(op);
        }
      }
    }
    long[] words = new long[distinct.size() * Op.WORDS];
    for (int i = 0; i < distinct.size(); i++) {
      distinct.get(i).encode(words, i * Op.WORDS);
    }
    Program program =
        new Program(NativeKernels.compile(handle, words, Arrays.copyOf(sequence, length)), this);
    programs.add(program);
    return program;
  }

  long[] sumOverRanks(long[] words) {
    long start = System.nanoTime();
    long[] sum = comm.sum(words);
    nanosInSums += System.nanoTime() - start;
    return sum;
  }

  @Override
  public void close() {
    for (Program program : programs) {
      NativeKernels.releaseProgram(program.handle);
    }
    NativeKernels.close(handle);
    for (Field route : routes) {
      NativeKernels.releaseRoute(route.handle);
    }
  }
}
