package org.hpcsite.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.hpcsite.problem.HpcException;
import org.junit.jupiter.api.Test;

class ConcurrentlyTest {
  private static final List<Integer> ITEMS = IntStream.range(0, 100).boxed().toList();

  @Test
  void resultsKeepTheirOrder() {
    assertThat(Concurrently.map(ITEMS, item -> item)).isEqualTo(ITEMS);
  }

  @Test
  void theFirstFailureIsThrownAsItIs() {
    assertThatThrownBy(
            () ->
                Concurrently.map(
                    ITEMS,
                    item -> {
                      if (item >= 40) {
                        throw new HpcException("item " + item);
                      }
                      return item;
                    }))
        .isInstanceOf(HpcException.class)
        .hasMessage("item 40");
  }
}
