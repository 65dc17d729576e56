package org.hpcsite.smoke.rules;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One start of a smoke case.
 *
 * @param repeat whether it was run again to explain a mismatch
 * @param command the launch line and the program
 * @param values empty unless the run ended well
 * @param gpus those that each rank was seen to have open
 * @param output the end of what it printed
 */
public record Run(
    String smokeCase,
    int ranks,
    int threads,
    boolean repeat,
    String command,
    double seconds,
    Map<String, String> values,
    Map<String, List<String>> rankValues,
    List<String> gpus,
    String output) {

  /** The line that shows the run, such as "energy np=4: total=1.5". */
  public String describe() {
    String numbers =
        NumberAgreement.abridged(
            values.entrySet().stream()
                .filter(v -> v.getKey().startsWith(NumberAgreement.MARK))
                .map(v -> v.getKey().substring(1) + "=" + v.getValue())
                .toList());
    return smokeCase
        + " np="
        + ranks
        + (repeat ? " (again):" : ":")
        + values.entrySet().stream()
            .filter(v -> !v.getKey().startsWith(NumberAgreement.MARK))
            .map(v -> " " + v.getKey() + "=" + v.getValue())
            .collect(Collectors.joining())
        + (numbers.isEmpty() ? "" : " " + numbers)
        + String.format(Locale.ROOT, " (%.1f s)", seconds);
  }
}
