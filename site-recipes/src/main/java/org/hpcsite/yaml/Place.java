package org.hpcsite.yaml;

import java.nio.file.Path;

/**
 * A line of a file.
 *
 * @param folder what a relative path in the file starts from
 */
record Place(String file, Path folder, int line) {
  Place at(int otherLine) {
    return new Place(file, folder, otherLine);
  }

  @Override
  public String toString() {
    return file + ":" + line;
  }
}
