package org.hpcsite.problem;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ExcerptTest {
  @Test
  void whatIsLeftOutIsCounted() {
    assertThat(Excerpt.of(List.of("a", "b"), 2)).containsExactly("a", "b");
    assertThat(Excerpt.of(List.of("a", "b", "c", "d"), 2)).containsExactly("a", "b", "and 2 more");
  }
}
