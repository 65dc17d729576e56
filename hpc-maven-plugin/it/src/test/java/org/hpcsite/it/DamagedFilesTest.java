package org.hpcsite.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hpcsite.it.Samples.Sample;
import org.hpcsite.problem.HpcException;

/** Every kind of stored JSON file: empty, cut short, newer, of another kind, and damaged. */
class DamagedFilesTest {
  private static final Path FILE = Path.of("the file");
  private static final List<JsonNode> STRANGERS =
      Stream.of(
              "null",
              "true",
              "-1",
              "0.5",
              "1e999",
              "99999999999",
              "\"\"",
              "\"x\\u0000\"",
              "[]",
              "[null]",
              "{}",
              "{\"x\":{}}")
          .map(Samples::parse)
          .toList();

  /** The largest sample of each kind. */
  private static final List<Sample> SAMPLES =
      List.copyOf(
          Samples.stored().stream()
              .collect(
                  Collectors.toMap(
                      sample -> sample.kind().document(),
                      sample -> sample,
                      (a, b) -> a.bytes().length < b.bytes().length ? b : a,
                      TreeMap::new))
              .values());

  private static void assertRefused(Sample reader, byte[] bytes, String cause) {
    assertThatThrownBy(() -> reader.kind().parse(FILE, bytes))
        .isInstanceOf(HpcException.class)
        .hasMessageContainingAll(FILE.toString(), reader.kind().document(), cause);
  }

  @Example
  void anEmptyANewerAndAnyOtherFileAreRefusedByName() {
    for (Sample sample : SAMPLES) {
      assertRefused(sample, new byte[0], "it is empty");
      int newer = sample.kind().format() + 1;
      ObjectNode json = sample.json().deepCopy();
      assertRefused(
          sample, json.put("format", newer).toString().getBytes(UTF_8), "has format " + newer);
      assertRefused(
          sample, "format: 1\nname: heat\n".getBytes(UTF_8), "another kind of file (not JSON)");
      assertRefused(sample, new byte[4096], "another kind of file (not JSON)");
      SAMPLES.stream()
          .filter(other -> !other.equals(sample))
          .forEach(
              other ->
                  assertRefused(
                      sample,
                      other.bytes(),
                      "another kind of file (" + other.kind().document() + ")"));
    }
  }

  @Property(tries = 40, seed = "1")
  void aFileCutAnywhereIsCalledCutShort(@ForAll Random random) {
    for (Sample sample : SAMPLES) {
      byte[] whole = sample.bytes();
      assertRefused(
          sample, Arrays.copyOf(whole, 1 + random.nextInt(whole.length - 2)), "it is cut short");
    }
  }

  @Property(tries = 60, seed = "2")
  void aLostOrStrangeValueIsReadOrRefusedInAUsersTerms(@ForAll Random random) {
    for (Sample sample : SAMPLES) {
      JsonNode json = sample.json().deepCopy();
      spoil(json, random);
      assertReadOrRefused(sample, json.toString().getBytes(UTF_8));
    }
  }

  @Property(tries = 40, seed = "3")
  void aChangedByteIsReadOrRefusedInAUsersTerms(@ForAll Random random) {
    for (Sample sample : SAMPLES) {
      byte[] bytes = sample.bytes();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      assertReadOrRefused(sample, bytes);
    }
  }

  private static void assertReadOrRefused(Sample sample, byte[] bytes) {
    try {
      assertThat(sample.kind().parse(FILE, bytes)).isInstanceOf(sample.kind().type());
    } catch (HpcException refusal) {
      assertThat(refusal.getMessage())
          .startsWith(FILE.toString())
          .hasLineCount(1)
          .doesNotContain("java.", "org.hpcsite.", "Exception");
    }
  }

  private static void spoil(JsonNode container, Random random) {
    int at = random.nextInt(container.size());
    JsonNode child = container.valueStream().skip(at).findFirst().orElseThrow();
    JsonNode stranger = STRANGERS.get(random.nextInt(STRANGERS.size()));
    if (!child.isEmpty() && random.nextInt(4) > 0) {
      spoil(child, random);
    } else if (container instanceof ArrayNode array) {
      array.set(at, stranger);
    } else if (container instanceof ObjectNode object) {
      String key = object.propertyStream().skip(at).findFirst().orElseThrow().getKey();
      if (random.nextInt(4) == 0) {
        object.remove(key);
      } else {
        object.set(key, stranger);
      }
    }
  }
}
