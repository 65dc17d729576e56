package org.hpcsite.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Loads Jackson, which takes a cold JVM a third of a second, while other work goes on. */
public final class JsonWarmUp {
  private JsonWarmUp() {}

  record Sample(String text, List<Integer> numbers, Map<String, String> names) {}

  /**
   * Runs the work, and returns only once the loading is over too. Maven closes a plugin's class
   * loader as it ends, and a thread that was still loading would die with a stack trace.
   */
  public static void during(Runnable work) {
    Thread thread = new Thread(JsonWarmUp::roundTrip, "JSON warm-up");
    thread.setDaemon(true);
    thread.start();
    try {
      work.run();
    } finally {
      try {
        thread.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void roundTrip() {
    String text = Json.text(new Sample("", List.of(1), Map.of("", "")));
    try {
      Json.MAPPER.treeToValue(Json.MAPPER.readTree(text.getBytes(UTF_8)), Sample.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
