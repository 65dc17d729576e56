package org.hpcsite.percola.model;

import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A scan on disk, and how to read it: a raw, NumPy or TIFF file, or a folder of slices. Immutable:
 * each {@code with} method returns a changed copy.
 *
 * <p>With neither {@link #withPore} nor {@link #withThreshold}, the image must hold 0, which is
 * pore, and at most one other value.
 */
public final class Image {
  private final Path path;
  private final Raw raw;
  private final List<Double> pore;
  private final OptionalDouble threshold;
  private final Crop crop;

  private record Raw(Optional<Size> size, Optional<SampleType> type, Optional<ByteOrder> order) {}

  private Image(Path path, Raw raw, List<Double> pore, OptionalDouble threshold, Crop crop) {
    this.path = path;
    this.raw = raw;
    this.pore = pore;
    this.threshold = threshold;
    this.crop = Objects.requireNonNull(crop);
  }

  public static Image of(Path fileOrFolder) {
    Raw unknown = new Raw(Optional.empty(), Optional.empty(), Optional.empty());
    return new Image(
        Objects.requireNonNull(fileOrFolder),
        unknown,
        List.of(),
        OptionalDouble.empty(),
        Crop.NONE);
  }

  /** Sets the size before any crop. A raw file needs it, and any other must agree with it. */
  public Image withSize(Size size) {
    return new Image(path, new Raw(Optional.of(size), raw.type, raw.order), pore, threshold, crop);
  }

  /** Sets a raw file's type, which is otherwise uint8 or uint16, whichever its length fits. */
  public Image withType(SampleType type) {
    return new Image(path, new Raw(raw.size, Optional.of(type), raw.order), pore, threshold, crop);
  }

  /** Sets a raw file's byte order, which is otherwise little-endian. */
  public Image withByteOrder(ByteOrder order) {
    return new Image(path, new Raw(raw.size, raw.type, Optional.of(order)), pore, threshold, crop);
  }

  /** Makes these values pore and all others solid, in place of any threshold. */
  public Image withPore(double... values) {
    if (values.length == 0) {
      throw new PercolaException("Give at least one value for the pores.");
    }
    List<Double> list = Arrays.stream(values).map(Image::finite).boxed().toList();
    return new Image(path, raw, list, OptionalDouble.empty(), crop);
  }

  /** Makes the values below the threshold pore, in place of any list of values. */
  public Image withThreshold(double threshold) {
    return new Image(path, raw, List.of(), OptionalDouble.of(finite(threshold)), crop);
  }

  public Image withCrop(Crop crop) {
    return new Image(path, raw, pore, threshold, crop);
  }

  private static double finite(double value) {
    if (!Double.isFinite(value)) {
      throw new PercolaException("A pore value or threshold must be finite, but is " + value + ".");
    }
    return value;
  }

  public Path path() {
    return path;
  }

  public Optional<Size> size() {
    return raw.size;
  }

  public Optional<SampleType> type() {
    return raw.type;
  }

  public Optional<ByteOrder> byteOrder() {
    return raw.order;
  }

  /** Returns the values that were named as pore, if any. */
  public List<Double> pore() {
    return pore;
  }

  public OptionalDouble threshold() {
    return threshold;
  }

  public Crop crop() {
    return crop;
  }
}
