package org.hpcsite.percola.output;

import java.nio.FloatBuffer;
import java.util.Optional;
import java.util.stream.Stream;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.grid.Box;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.stokes.FlowField;

/**
 * The speed in the middle slice that holds the direction of the flow. Of its two axes, the first
 * runs to the right and the second down, as in an image viewer.
 */
public final class SpeedSlice {
  private final Axis flow;
  private final Axis normal;
  private final Box box;
  private final float[] speeds;

  private SpeedSlice(Axis flow, Axis normal, Box box, Window window) {
    this.flow = flow;
    this.normal = normal;
    this.box = box;
    FloatBuffer row = FloatBuffer.allocate((int) box.cells());
    window.forEach(
        (cell, along) -> row.put(window.isConnected(cell) ? window.speed(cell) : Float.NaN));
    speeds = row.array();
  }

  /** Returns the slice on rank 0, and nothing on the others. Collective. */
  public static Optional<SpeedSlice> gather(
      Axis flow, FlowField field, Size size, Communicator comm) {
    Axis normal =
        Stream.of(Axis.Z, Axis.Y, Axis.X)
            .filter(axis -> size.along(axis.index()) == 1)
            .findFirst()
            .orElse(flow == Axis.Z ? Axis.Y : Axis.Z);
    int middle = size.along(normal.index()) / 2;
    Box box = Box.of(size).with(normal.index(), middle, middle + 1);
    return Window.gather(field, size, box, comm)
        .map(window -> new SpeedSlice(flow, normal, box, window));
  }

  int width() {
    return box.length(normal == Axis.X ? 1 : 0);
  }

  int height() {
    return speeds.length / width();
  }

  /** Returns the speed, or NaN where nothing flows. */
  float at(int column, int row) {
    return speeds[row * width() + column];
  }

  float fastest() {
    float fastest = 0;
    for (float speed : speeds) {
      fastest = Float.isNaN(speed) ? fastest : Math.max(fastest, speed);
    }
    return fastest;
  }

  @Override
  public String toString() {
    return "flow along " + flow + " at " + normal + " = " + box.low(normal.index());
  }
}
