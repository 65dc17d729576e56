package org.hpcsite.engine.scheduler;

import org.hpcsite.problem.HpcException;

/** The scheduler gave no clear answer, so what was asked of it may or may not have happened. */
public final class NoAnswerException extends HpcException {
  public NoAnswerException(String message) {
    super(message);
  }
}
