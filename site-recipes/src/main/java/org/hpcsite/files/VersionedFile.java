package org.hpcsite.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.hpcsite.problem.HpcException;

/**
 * A kind of stored JSON file. Each file starts with {@code "format"} and {@code "document"}, which
 * this class adds and checks, so the record needs neither. A newer format is refused by name.
 *
 * @param document what users call the file, such as "lock"
 * @param format the format that this version writes, and the newest that it reads
 * @param remedy the sentence that says what to do about a damaged file
 */
public record VersionedFile<T>(String document, int format, Class<T> type, String remedy) {
  private static final long MAX_BYTES = 64L << 20;

  public void write(Path file, T value) {
    AtomicFiles.write(file, text(value));
  }

  /** Returns exactly what {@link #write} stores. */
  public String text(T value) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put("format", format).put("document", document);
    json.setAll(Json.MAPPER.<ObjectNode>valueToTree(value));
    return Json.text(json);
  }

  public T read(Path file) {
    return readIfPresent(file)
        .orElseThrow(() -> new HpcException(file + ": no such " + document + ". " + remedy));
  }

  /** Returns nothing for a missing file, and refuses a damaged one. */
  public Optional<T> readIfPresent(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw damaged(file, "it is larger than " + (MAX_BYTES >> 20) + " MiB");
      }
      return Optional.of(bind(file, Json.MAPPER.readTree(Files.readAllBytes(file))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      String reason = String.valueOf(e.getOriginalMessage()).split("\n|: | \\(", 2)[0];
      throw damaged(file, "it is cut short or malformed" + line + " (" + reason + ")");
    } catch (IOException e) {
      throw HpcException.cannot("read " + file, e);
    }
  }

  private T bind(Path file, JsonNode json) throws JsonProcessingException {
    if (json.isMissingNode()) {
      throw damaged(file, "it is empty");
    }
    if (!json.path("format").isInt() || json.path("format").intValue() < 1) {
      throw damaged(file, "it has no format number");
    }
    if (!json.path("document").asText().equals(document)) {
      throw damaged(file, "it is another kind of file (" + json.path("document").asText("?") + ")");
    }
    int found = json.path("format").intValue();
    if (found > format) {
      throw new HpcException(
          String.format(
              Locale.ROOT,
              "%s: this %s has format %d, and this hpcsite reads up to format %d. Use a newer hpcsite.",
              file,
              document,
              found,
              format));
    }
    T value = Json.MAPPER.treeToValue(json, type);
    Optional<String> missing = RequiredFields.firstMissing(value, json, "");
    if (missing.isPresent()) {
      throw damaged(file, "it lacks \"" + missing.get() + "\"");
    }
    return value;
  }

  private HpcException damaged(Path file, String reason) {
    return new HpcException(file + " is not a usable " + document + ": " + reason + ". " + remedy);
  }
}
