package org.hpcsite.percola.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.geometry.Scan;
import org.hpcsite.percola.input.RawImage;
import org.hpcsite.percola.model.Boundary;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.model.Walls;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe an image. */
final class ImageOptions {
  @Option(names = "--image", paramLabel = "FILE", description = "A segmented image.")
  @Nullable Path file;

  @Option(
      names = "--size",
      paramLabel = "NX,NY,NZ",
      converter = SizeConverter.class,
      description = "The size of a raw image, with x fastest.")
  @Nullable Size size;

  @Option(names = "--pore", paramLabel = "VALUE", description = "The pores' value (default: 0).")
  @Nullable Integer pore;

  @Option(
      names = "--boundary",
      paramLabel = "periodic|permeameter",
      description = "What surrounds an image (default: permeameter).")
  @Nullable Boundary boundary;

  @Option(
      names = "--walls",
      paramLabel = "cubes|smooth",
      description = "What an image's solid voxels stand for (default: cubes).")
  @Nullable Walls walls;

  boolean isGiven() {
    return file != null;
  }

  /** Returns the names of the options given that mean something only for an image. */
  List<String> detailsGiven() {
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("--size", size);
    details.put("--pore", pore);
    details.put("--boundary", boundary);
    details.put("--walls", walls);
    details.values().removeIf(Objects::isNull);
    return List.copyOf(details.keySet());
  }

  Medium open() {
    if (size == null) {
      throw new PercolaException(file + ": a raw image needs --size NX,NY,NZ.");
    }
    return new Scan(
        new RawImage(Objects.requireNonNull(file), size, pore == null ? 0 : pore),
        boundary == null ? Boundary.PERMEAMETER : boundary,
        walls == null ? Walls.CUBES : walls);
  }
}
