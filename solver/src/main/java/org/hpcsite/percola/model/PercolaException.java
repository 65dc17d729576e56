package org.hpcsite.percola.model;

/** A failure whose message tells the user what is wrong and what to do next. */
public class PercolaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PercolaException(String message) {
    super(message);
  }

  public PercolaException(String message, Throwable cause) {
    super(message, cause);
  }
}
