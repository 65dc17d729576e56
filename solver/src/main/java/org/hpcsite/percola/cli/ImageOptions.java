package org.hpcsite.percola.cli;

import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hpcsite.percola.comm.Alone;
import org.hpcsite.percola.geometry.Medium;
import org.hpcsite.percola.geometry.Scan;
import org.hpcsite.percola.geometry.Voxels;
import org.hpcsite.percola.image.ImageFile;
import org.hpcsite.percola.model.Boundary;
import org.hpcsite.percola.model.Crop;
import org.hpcsite.percola.model.Image;
import org.hpcsite.percola.model.SampleType;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.model.Walls;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that describe an image. */
final class ImageOptions {
  /** The values of {@code --byte-order}. */
  enum Endian {
    LITTLE,
    BIG
  }

  @Option(
      names = "--image",
      paramLabel = "FILE",
      description = "A scan: raw or .npy (gzipped too), TIFF, or a folder of slices.")
  @Nullable Path file;

  @Option(
      names = "--size",
      paramLabel = "NX,NY,NZ",
      converter = SizeConverter.class,
      description = "The size of a raw image, with x fastest.")
  @Nullable Size size;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "A raw image's type, such as int16 or float32 (default: uint8 or uint16).")
  @Nullable SampleType type;

  @Option(
      names = "--byte-order",
      paramLabel = "little|big",
      description = "A raw image's byte order (default: little).")
  @Nullable Endian byteOrder;

  @Option(
      names = "--pore",
      paramLabel = "VALUE",
      split = ",",
      description = "The pores' values (default: 0, in an image of two values).")
  double @Nullable [] pore;

  @Option(names = "--threshold", paramLabel = "T", description = "Values below T are pore.")
  @Nullable Double threshold;

  @Option(
      names = "--crop",
      paramLabel = "X0:X1,Y0:Y1,Z0:Z1",
      converter = CropConverter.class,
      description = "Use only this part. Ranges count from 0, and leave out their end.")
  @Nullable Crop crop;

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
    details.put("--type", type);
    details.put("--byte-order", byteOrder);
    details.put("--pore", pore);
    details.put("--threshold", threshold);
    details.put("--crop", crop);
    details.put("--boundary", boundary);
    details.put("--walls", walls);
    details.values().removeIf(Objects::isNull);
    return List.copyOf(details.keySet());
  }

  void validate(CommandLine command) {
    if (pore != null && threshold != null) {
      throw new ParameterException(command, "Give --pore or --threshold, not both.");
    }
  }

  Boundary boundary() {
    return Objects.requireNonNullElse(boundary, Boundary.PERMEAMETER);
  }

  Walls walls() {
    return Objects.requireNonNullElse(walls, Walls.CUBES);
  }

  /** Opens the image without reading its voxels. */
  ImageFile file() {
    Image image = Image.of(Objects.requireNonNull(file));
    image = size == null ? image : image.withSize(size);
    image = type == null ? image : image.withType(type);
    image = pore == null ? image : image.withPore(pore);
    image = threshold == null ? image : image.withThreshold(threshold);
    image = crop == null ? image : image.withCrop(crop);
    if (byteOrder != null) {
      image =
          image.withByteOrder(
              byteOrder == Endian.BIG ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }
    return new ImageFile(image);
  }

  Medium scan(Voxels voxels) {
    return new Scan(voxels, boundary(), walls());
  }

  /** Reads the image in this process alone, whether or not it could be solved here. */
  Medium open() {
    return scan(file().survey(new Alone(), Long.MAX_VALUE));
  }
}
