package org.hpcsite.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.hpcsite.replica.Replica;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The solver on a site with Environment Modules, whose jobs export nothing. */
class RucheIT {
  @Test
  void installsAndCertifies(@TempDir Path base) {
    try (Replica replica = Replica.start("ruche")) {
      Sandbox user = Sandbox.withCheckout(base).on(replica);

      user.mvn("hpc:install", "hpc:certify", "-Dsite=ruche").succeeded().said("CERTIFIED");

      assertThat(user.store.certificates().resolve(user.onlyTree().name() + ".json"))
          .content()
          .contains("\"verdict\": \"certified\"");
    }
  }
}
