package org.hpcsite.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hpcsite.problem.HpcException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionedFileTest {
  record Part(String name, int size) {}

  record Note(String title, @Nullable String remark, List<Part> parts) {}

  private static final VersionedFile<Note> FILE =
      new VersionedFile<>("note", 2, Note.class, "Write it again.");
  private static final Note NOTE = new Note("é \"x\"\n", null, List.of(new Part("a", 1)));

  @TempDir Path folder;

  @Test
  void readsItsOwnAndOlderFormatsHoweverTheyWereSaved() {
    Path file = folder.resolve("deep/note.json");
    FILE.write(file, NOTE);
    assertThat(FILE.read(file)).isEqualTo(NOTE);
    assertThat(Folders.list(folder.resolve("deep"))).containsExactly(file);

    AtomicFiles.write(
        file,
        "\uFEFF" + FILE.text(NOTE).replace("\n", "\r\n").replace("\"format\": 2", "\"format\": 1"));
    assertThat(FILE.read(file)).isEqualTo(NOTE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "`` | it is empty",
        "[1] | another kind of file (JSON that hpcsite did not write)",
        "format: 1 | another kind of file (not JSON)",
        "{'document':'note'} | no format number",
        "{'format':1,'format':1} | malformed at line 1 (Duplicate field",
        "{'format':1,'document':'note','title':'t','parts':[{'name':'a','size':1.5}]} | \"parts.0.size\" has a value of the wrong kind",
        "{'format':3,'document':'note'} | has format 3, and this hpcsite reads up to format 2",
        "{'format':1,'document':'lock'} | another kind of file (lock)",
        "{'format':1,'document':'note','parts':[]} | lacks \"title\"",
        "{'format':1,'document':'note','title':'t','parts':[{'name':'a'}]} | lacks \"parts.0.size\"",
        "{'format':1,'document':'note','title':'t','parts':[null]} | lacks \"parts.0\"",
      })
  void namesWhatIsWrong(String json, String cause) {
    Path file = folder.resolve("note.json");
    AtomicFiles.write(file, json.replace('\'', '"'));

    assertThatThrownBy(() -> FILE.read(file))
        .isInstanceOf(HpcException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }

  @Test
  void aFileThatStartsAsItWasWrittenIsCheckedAsClosely() {
    Path file = folder.resolve("note.json");
    for (String key : List.of("size", "name")) {
      AtomicFiles.write(file, FILE.text(NOTE).replace(key, "other"));
      assertThatThrownBy(() -> FILE.read(file)).hasMessageContaining("lacks \"parts.0." + key);
    }
    AtomicFiles.write(file, FILE.text(NOTE) + "{}");
    assertThatThrownBy(() -> FILE.read(file)).hasMessageContaining("malformed");
  }

  @Test
  void sizeAndNestingHaveStatedLimits() throws IOException {
    Path file = folder.resolve("note.json");
    Files.writeString(file, "{\"a\":".repeat(100_000));
    assertThatThrownBy(() -> FILE.read(file)).hasMessageContaining("limit of 64 levels");
    Files.writeString(file, "[" + "0,".repeat(2_100_000));
    assertThatThrownBy(() -> FILE.read(file)).hasMessageContaining("limit of 2000000 keys");
    Files.writeString(file, "[" + "1".repeat(2000));
    assertThatThrownBy(() -> FILE.read(file)).hasMessageContaining("limit of length");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(1L << 33);
    }
    assertThatThrownBy(() -> FILE.read(file)).hasMessageContaining("limit of 64 MiB");
    assertThatThrownBy(() -> FILE.read(Path.of("/dev/zero"))).hasMessageContaining("a device");
  }

  @Test
  void fileIsAsReadableAsAnyOtherNewFile() throws IOException {
    FILE.write(folder.resolve("note.json"), NOTE);

    assertThat(Files.getPosixFilePermissions(folder.resolve("note.json")))
        .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("plain"))));
  }

  @Test
  void refusesEveryTruncation() throws IOException {
    Path file = folder.resolve("note.json");
    String text = FILE.text(NOTE).strip();
    for (int length = 1; length < text.length(); length++) {
      Files.writeString(file, text.substring(0, length));
      assertThatThrownBy(() -> FILE.read(file))
          .isInstanceOf(HpcException.class)
          .hasMessageContaining("cut short");
    }
  }

  @Test
  void failedWriteKeepsTheOldFileAndLeavesNoDraft() {
    Path file = folder.resolve("note.json");
    FILE.write(file, NOTE);

    assertThatThrownBy(
            () ->
                AtomicFiles.replace(
                    file,
                    draft -> {
                      Files.writeString(draft, "half");
                      Files.writeString(Path.of("/dev/full"), "the rest");
                    }))
        .hasMessageContaining("Free some space");
    assertThat(FILE.read(file)).isEqualTo(NOTE);
    assertThat(Folders.list(folder)).containsExactly(file);
  }
}
