package org.hpcsite.percola.comm;

import org.hpcsite.percola.model.PercolaException;

/** A failure that every rank meets at the same point, so that all can end in good order. */
public final class SharedFailure extends PercolaException {
  private static final long serialVersionUID = 1L;

  public SharedFailure(String message) {
    super(message);
  }
}
