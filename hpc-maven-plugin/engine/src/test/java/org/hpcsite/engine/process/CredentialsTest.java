package org.hpcsite.engine.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.hpcsite.engine.build.BuildStep;
import org.hpcsite.engine.install.TinyInstalls;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.site.Backend;
import org.hpcsite.site.Recipes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialsTest {
  @Test
  void failedStepShowsAndLogsAMirrorsAddressWithoutItsPassword(@TempDir Path base) {
    Path log = base.resolve("log");
    Command step =
        Command.of(
            "sh",
            "-c",
            "echo 'error: no transfer from https://me:hunter22@mirror.example/maven'; exit 1");
    assertThatThrownBy(() -> BuildStep.run("Building", step, log, TinyInstalls.QUIET))
        .hasMessageContaining("https://***@mirror.example/maven")
        .hasMessageNotContaining("hunter22");
    assertThat(log).content().doesNotContain("hunter22");
  }

  @Test
  void jobKeepsOnlyTheSecretsThatSlurmOrItsRecipeNeeds(@TempDir Path base) {
    AtomicFiles.write(
        base.resolve("mine.yaml"),
        "format: 1\nname: mine\nextends: local\nenvironment: {LICENCE: {set: {variable: LICENCE_KEY}}}\n");
    Backend backend = Recipes.load("mine.yaml", base, base, null).target("cpu").backend();
    List<String> kept =
        List.of("SLURM_JWT=x", "LICENCE_KEY=x", "TOKENIZERS=x", "ADDRESS=https://example.org/a@b");
    List<String> secret =
        List.of(
            "GH_TOKEN=x",
            "PGPASSWORD=x",
            "AWS_SECRET_ACCESS_KEY=x",
            "api_key=x",
            "https_proxy=http://me:x@proxy");
    String script = String.join("\n", Credentials.dropped(backend)) + "\nenv";
    String seen =
        Processes.output(
            Command.of("env", "-i").plus(kept).plus(secret).plus("/bin/bash", "-c", script));
    assertThat(seen.lines()).containsAll(kept).doesNotContainAnyElementsOf(secret);
  }
}
