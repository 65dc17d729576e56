package org.hpcsite.percola.geometry;

import org.hpcsite.percola.grid.Grid;

/**
 * The grid on which flow along one axis is solved. A cell holds its pressure and the three faces on
 * its low sides, in lanes that start with the face across the flow.
 *
 * @param hasEnds whether the flow enters and leaves through a permeameter's faces. The grid then
 *     has one more layer, whose cells hold only the outlet's faces.
 */
public record Domain(Grid grid, int flow, boolean hasEnds) {
  /** Returns the axis of the faces in lane 0, 1 or 2. */
  public int axisOf(int lane) {
    return (flow + lane) % 3;
  }

  public int laneOf(int axis) {
    return (axis + 3 - flow) % 3;
  }

  /** Returns the coordinate along the flow of the outlet's layer, or -1 if there is none. */
  public int outlet() {
    return hasEnds ? grid.size().along(flow) - 1 : -1;
  }

  /** Returns whether any side is sealed, which bounds the flow even where there is no solid. */
  public boolean hasWalls() {
    for (int lane = 1; lane < 3; lane++) {
      if (!grid.isPeriodic(axisOf(lane)) && grid.size().along(axisOf(lane)) > 1) {
        return true;
      }
    }
    return false;
  }

  /** Returns the sample's volume in cells. */
  public long volume() {
    long cells = grid.size().cells();
    return hasEnds ? cells - cells / grid.size().along(flow) : cells;
  }
}
