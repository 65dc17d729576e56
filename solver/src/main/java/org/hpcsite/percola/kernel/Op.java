package org.hpcsite.percola.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One kernel over a range of indices. */
public record Op(Kernel kernel, int begin, int end, int argument, List<Field> fields) {
  private static final int MOST_FIELDS = 13;
  static final int WORDS = 4 + MOST_FIELDS;

  /** Returns this operation with more fields. */
  public Op on(Field... more) {
    return on(Arrays.asList(more));
  }

  /** Returns this operation with more fields. */
  public Op on(List<Field> more) {
    List<Field> all = new ArrayList<>(fields);
    all.addAll(more);
    return new Op(kernel, begin, end, argument, all);
  }

  public Op with(int newArgument) {
    return new Op(kernel, begin, end, newArgument, fields);
  }

  @SuppressWarnings("EnumOrdinal") // The order is the one that op.h declares.
  void encode(long[] words, int at) {
    words[at] = kernel.ordinal();
    words[at + 1] = begin;
    words[at + 2] = end;
    words[at + 3] = argument;
    for (int i = 0; i < fields.size(); i++) {
      words[at + 4 + i] = fields.get(i).handle;
    }
  }
}
