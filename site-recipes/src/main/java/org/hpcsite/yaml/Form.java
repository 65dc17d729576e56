package org.hpcsite.yaml;

/**
 * A record that is how people write a {@code T}, for a type whose own components are not its keys.
 */
public interface Form<T> {
  /** What was written. Called only on a record with no mistakes. */
  T meaning();
}
