package org.hpcsite.percola.cli;

import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Size;
import picocli.CommandLine;

/** Reads {@code 400,400,400} or {@code 400x400x400}. Two numbers are a single layer. */
final class SizeConverter implements CommandLine.ITypeConverter<Size> {
  @Override
  public Size convert(String text) {
    if (!text.matches("\\d{1,9}( *[,xX] *\\d{1,9}){1,2}")) {
      throw new CommandLine.TypeConversionException(
          "expected NX,NY,NZ, such as 400,400,400, but found " + text);
    }
    String[] sides = (text + ",1").split(" *[,xX] *", -1);
    try {
      return new Size(
          Integer.parseInt(sides[0]), Integer.parseInt(sides[1]), Integer.parseInt(sides[2]));
    } catch (PercolaException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }
}
