package org.hpcsite.percola.image;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hpcsite.percola.comm.Communicator;
import org.hpcsite.percola.geometry.Voxels;
import org.hpcsite.percola.model.Crop;
import org.hpcsite.percola.model.Image;
import org.hpcsite.percola.model.SampleType;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.stokes.Footprint;

/** An image whose header has been read and checked, but none of its voxels. */
public final class ImageFile {
  // No rank can solve more voxels than this, so a larger share is only being counted.
  private static final long MOST_KEPT = Integer.MAX_VALUE;

  private final Image image;
  private final Stack stack;
  private final PoreRule rule;
  private final Segmenter segmenter;

  /**
   * Opens the image. Makes no collective call.
   *
   * @throws PercolaException if it is missing, of no known kind, or does not fit its description
   */
  public ImageFile(Image image) {
    this.image = image;
    stack = Format.open(image);
    rule = new PoreRule(image);
    segmenter = new Segmenter(image, stack, rule);
  }

  /** Returns the size after the crop. */
  public Size size() {
    return segmenter.size();
  }

  /**
   * Reads the image, a share of the slices on each rank, and checks the pore value against what it
   * holds. Collective.
   *
   * @param memory the bytes that a rank has for the solve. Reading ends with a refusal as soon as
   *     the pores seen so far would need more.
   */
  public Voxels survey(Communicator comm, long memory) {
    Size size = size();
    BitSet share = new BitSet();
    for (int z = 0; z < size.nz(); z++) {
      share.set(z, (long) z * comm.size() / size.nz() == comm.rank());
    }
    boolean keep = size.cells() / comm.size() <= MOST_KEPT;
    Map<Integer, BitSet> kept = new HashMap<>();
    Census mine =
        comm.agree(
            () ->
                segmenter.read(
                    share,
                    soFar -> requireRoom(soFar, comm.size(), memory),
                    keep ? kept::put : (z, pores) -> {}));
    Census census = mine.total(comm);
    boolean isBoolean =
        stack instanceof FlatStack flat && flat.encoding().type() == SampleType.BOOL;
    List<String> warnings = new ArrayList<>(stack.warnings());
    warnings.addAll(comm.agree(() -> rule.judge(census, isBoolean)));
    return new SurveyedImage(segmenter, kept, census.porosity(), List.copyOf(warnings));
  }

  // The solver refuses exactly once the porosity is known. This refuses what is sure to fail, even
  // with the fields on a device, without first reading a file of many gigabytes.
  private void requireRoom(Census soFar, int ranks, long memory) {
    long cells = size().cells() / ranks;
    Footprint least = new Footprint(cells, soFar.pores() / ranks);
    if (least.hostBytes() - least.fieldBytes() / 2 > memory) {
      long needed = new Footprint(cells, (long) (soFar.porosity() * (double) cells)).hostBytes();
      throw Faults.in(
          image.path(),
          "solving %s voxels needs about %s of memory a rank, but a rank has %s. That is at the"
              + " porosity of the slices read so far, %.2f. Use --crop, or at least %d ranks with"
              + " that much memory each.",
          size(),
          Footprint.format((double) needed),
          Footprint.format((double) memory),
          soFar.porosity(),
          (long) Math.ceil((double) needed / (double) memory * ranks));
    }
  }

  /** Says how the image is read. */
  @Override
  public String toString() {
    String crop = image.crop().equals(Crop.NONE) ? "" : " cropped to " + image.crop();
    return image.path() + ": " + stack.format() + ", " + stack.size() + crop + ", " + rule;
  }
}
