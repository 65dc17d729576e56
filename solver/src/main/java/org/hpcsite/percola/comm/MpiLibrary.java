package org.hpcsite.percola.comm;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hpcsite.percola.jni.NativeLibrary;
import org.hpcsite.percola.model.PercolaException;

/** An implementation of MPI, with its name as one word. */
public record MpiLibrary(String name, String version) {
  static final String OPEN_MPI = "OpenMPI";

  /**
   * Loads the shim, and refuses it if the MPI that came with it is not the one it was built for.
   */
  public static MpiLibrary load() {
    NativeLibrary.loadMpi();
    MpiLibrary loaded = parse(NativeMpi.libraryVersion());
    loaded.requireInterfaceOf(parse(NativeMpi.builtFor()));
    return loaded;
  }

  static MpiLibrary parse(String text) {
    Matcher number = Pattern.compile("\\d+(\\.\\d+)+").matcher(text);
    String version = number.find() ? number.group() : "unknown";
    for (String known :
        List.of("Open MPI", "Intel", "CRAY MPICH", "MVAPICH", "Spectrum", "MPICH")) {
      if (text.contains(known)) {
        return new MpiLibrary(known.replace(" ", ""), version);
      }
    }
    return new MpiLibrary("MPI", version);
  }

  // Handles are pointers in Open MPI and its descendants, and integers in MPICH and its.
  boolean descendsFromOpenMpi() {
    return name.equals(OPEN_MPI) || name.equals("Spectrum");
  }

  void requireInterfaceOf(MpiLibrary built) {
    if (descendsFromOpenMpi() != built.descendsFromOpenMpi()) {
      throw new PercolaException(
          "percola was built for "
              + built
              + ", but the MPI library that was loaded is "
              + this
              + ". Check LD_PRELOAD and LD_LIBRARY_PATH, and load percola's own module.");
    }
  }

  @Override
  public String toString() {
    return name + " " + version;
  }
}
