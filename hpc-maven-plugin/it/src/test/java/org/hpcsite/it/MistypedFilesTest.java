package org.hpcsite.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import org.hpcsite.files.Folders;
import org.hpcsite.problem.HpcException;
import org.hpcsite.project.Project;
import org.hpcsite.site.Recipes;

/** Recipes and hpc.yaml: empty, cut short, newer, of another kind, and mistyped. */
class MistypedFilesTest {
  private static final List<Path> SAMPLES =
      Samples.files(".*/typed/(projects|recipes)/.*\\.yaml").toList();
  private static final Pattern VALUE =
      Pattern.compile("(?<=: |- |\\[|, )[^\\s,\\[\\]{}#][^\\n,\\[\\]{}#]*");
  private static final List<String> STRANGERS =
      List.of(
          "",
          "null",
          "''",
          "0",
          "-1",
          "1e999",
          "99999999999",
          "2147483647",
          "[]",
          "[[]]",
          "[null]",
          "{}",
          "{a: b}",
          "'{x}'",
          "'('",
          "*a",
          "..",
          "\"\\UFFFFFFFF\"",
          "\"\\ud800\"",
          "\"\\n\"",
          "9".repeat(20_000),
          "a/".repeat(10_000),
          "a.".repeat(10_000),
          "'" + "(".repeat(20_000) + "'");

  private final Path folder = Files.createTempDirectory("typed");
  private final Path file = folder.resolve("typed.yaml");

  MistypedFilesTest() throws IOException {}

  @AfterProperty
  void delete() {
    Folders.delete(folder);
  }

  private static boolean isRecipe(Path sample) {
    return Folders.parent(sample).endsWith("recipes");
  }

  /** Returns the message, or an empty text if the file is read as the sample's kind is. */
  private String refusal(Path sample, String text) throws IOException {
    Files.writeString(file, text);
    try {
      assertThat(
              isRecipe(sample)
                  ? Recipes.load(file.toString(), folder, folder, folder)
                  : Project.read(file))
          .isNotNull();
      return "";
    } catch (HpcException refusal) {
      assertThat(refusal.getMessage()).contains(".yaml").doesNotContain("java.lang", "Exception");
      return refusal.getMessage();
    }
  }

  @Example
  void anEmptyANewerAndAnyOtherFileAreRefusedByName() throws IOException {
    assertThat(SAMPLES).anyMatch(MistypedFilesTest::isRecipe).anyMatch(sample -> !isRecipe(sample));
    String lock =
        Samples.read(Samples.files(".*/hpc-locks/local-cpu.json").findFirst().orElseThrow());
    for (Path sample : SAMPLES) {
      String text = Samples.read(sample);
      assertThat(refusal(sample, text)).isEmpty();
      assertThat(refusal(sample, "")).contains("is empty");
      assertThat(refusal(sample, text.replace("format: 1", "format: 99")))
          .contains("has format 99");
      assertThat(refusal(sample, lock)).contains("another kind of file", "\"lock\"");
      Path other =
          SAMPLES.stream()
              .filter(each -> isRecipe(each) != isRecipe(sample))
              .findFirst()
              .orElseThrow();
      assertThat(refusal(other, text)).contains("another kind of file");
    }
  }

  /** What is left of YAML is often valid, and then nothing can tell. */
  @Property(tries = 200, seed = "1")
  void aFileCutWithinALineIsValidOrCalledCutShort(@ForAll Random random) throws IOException {
    Path sample = SAMPLES.get(random.nextInt(SAMPLES.size()));
    String text = Samples.read(sample);
    String kept = text.substring(0, 1 + random.nextInt(text.length() - 1)).stripTrailing();

    assertThat(refusal(sample, kept)).as(kept).matches("(?s)|.*cut short.*");
  }

  @Property(tries = 300, seed = "2")
  void aStrangeValueIsReadOrRefusedWithItsFile(@ForAll Random random) throws IOException {
    Path sample = SAMPLES.get(random.nextInt(SAMPLES.size()));
    String text = Samples.read(sample);
    List<MatchResult> values = VALUE.matcher(text).results().toList();
    MatchResult value = values.get(random.nextInt(values.size()));
    String stranger = STRANGERS.get(random.nextInt(STRANGERS.size()));

    assertThat(
            refusal(
                sample, text.substring(0, value.start()) + stranger + text.substring(value.end())))
        .hasSizeLessThan(50_000);
  }
}
