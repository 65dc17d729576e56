package org.hpcsite.engine.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.problem.HpcException;
import org.hpcsite.site.Backend;
import org.hpcsite.site.EnvironmentEntry;

/** Keeps the secrets of a user's environment and Maven settings out of jobs and logs. */
public final class Credentials {
  /** Java and bash read both patterns alike. */
  private static final String NAME =
      "PASSW(OR)?D|PASSPHRASE|APIKEY|(^|_)(TOKEN|SECRET|CREDENTIAL|JWT)S?(_|$)|_(KEY|PASS|PAT)$";

  private static final String IN_ADDRESS = "://[^/@ ]+@";
  private static final Pattern NAMES = Pattern.compile(NAME, Pattern.CASE_INSENSITIVE);

  /** A shorter value is a setting such as "true", and hiding it would garble the log. */
  private static final int SHORTEST = 6;

  private Credentials() {}

  /**
   * Returns the bash that drops credentials from a job's environment. A job has no use for them,
   * and whatever it prints is kept in the store. Slurm's own stay, and those that the recipe names.
   */
  public static List<String> dropped(Backend backend) {
    Set<String> kept = new TreeSet<>(backend.environment().keySet());
    backend.environment().values().stream()
        .flatMap(entry -> entry.value().stream())
        .map(EnvironmentEntry.Part::variable)
        .filter(Objects::nonNull)
        .forEach(kept::add);
    return List.of(
        "# What a job prints is kept in the store, so it gets no credentials.",
        "hpc_secret=" + Shell.quote(NAME) + " hpc_address=" + Shell.quote(IN_ADDRESS),
        "for hpc_name in $(compgen -e); do",
        "  case $hpc_name in "
            + String.join(
                " | ", Stream.concat(Stream.of("SLURM_*", "PMI*"), kept.stream()).toList())
            + ") continue ;; esac",
        "  if [[ ${hpc_name^^} =~ $hpc_secret || ${!hpc_name} =~ $hpc_address ]]; then unset \"$hpc_name\"; fi",
        "done");
  }

  /** Returns whether a variable's name or value marks it as a credential. */
  public static boolean isSecret(String name, String value) {
    return NAMES.matcher(name).find() || !hiddenInAddresses(value).equals(value);
  }

  /** Hides the user and password in each address. */
  public static String hiddenInAddresses(String text) {
    return text.replaceAll(IN_ADDRESS, "://***@");
  }

  /** Hides the credentials in a log, such as those in the address of a Maven mirror. */
  public static void scrub(Path log) {
    try {
      String text = Files.readString(log, StandardCharsets.ISO_8859_1);
      String hidden = hide(text, System.getenv());
      if (!hidden.equals(text)) {
        AtomicFiles.write(log, hidden.getBytes(StandardCharsets.ISO_8859_1));
      }
    } catch (IOException e) {
      throw HpcException.cannot("read " + log, e);
    }
  }

  private static String hide(String bytes, Map<String, String> environment) {
    String hidden = hiddenInAddresses(bytes);
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (NAMES.matcher(variable.getKey()).find() && variable.getValue().length() >= SHORTEST) {
        hidden =
            hidden.replace(
                new String(variable.getValue().getBytes(UTF_8), StandardCharsets.ISO_8859_1),
                "***");
      }
    }
    return hidden;
  }
}
