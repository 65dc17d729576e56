/** A Stokes permeability solver. Start at {@link org.hpcsite.percola.Percola}. */
module org.hpcsite.percola {
  requires static org.jspecify;
  requires com.fasterxml.jackson.core;
  requires com.twelvemonkeys.imageio.core;
  requires com.twelvemonkeys.imageio.metadata;
  requires com.twelvemonkeys.imageio.tiff;
  requires info.picocli;
  requires java.desktop;

  exports org.hpcsite.percola;
  exports org.hpcsite.percola.model;

  opens org.hpcsite.percola.cli to
      info.picocli;
}
