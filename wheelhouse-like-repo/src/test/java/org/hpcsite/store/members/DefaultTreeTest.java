package org.hpcsite.store.members;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class DefaultTreeTest {
  @Test
  void releasesAreOrderedByTheirNumbersNotAsText() {
    List<String> ascending =
        List.of(
            "1.9", "1.10-beta", "1.10-rc1", "1.10-rc2", "1.10", "1.10-2", "1.10-10", "1.10.1", "2");
    List<String> sorted = new ArrayList<>(ascending);
    Collections.reverse(sorted);

    sorted.sort(DefaultTree::compareVersions);

    assertThat(sorted).isEqualTo(ascending);
  }
}
