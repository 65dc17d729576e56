package org.hpcsite.smoke.values;

/** A run did not leave a value that it should have. The message says what it left instead. */
public final class MissingValue extends Exception {
  MissingValue(String message) {
    super(message);
  }
}
