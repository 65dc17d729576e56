package org.hpcsite.engine.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import org.hpcsite.problem.HpcException;

/**
 * Reads one named section of a 64-bit little-endian ELF file, as x86-64, POWER and Arm have them.
 */
final class ElfSections {
  private static final int MAGIC = 0x464c457f;
  private static final int HEADER_BYTES = 64;
  private static final short WIDE_LITTLE_ENDIAN = 0x0102;

  private ElfSections() {}

  static Optional<ByteBuffer> read(Path file, String name) {
    try (FileChannel channel = FileChannel.open(file)) {
      if (channel.size() < HEADER_BYTES) {
        return Optional.empty();
      }
      ByteBuffer header = map(channel, 0, HEADER_BYTES);
      int entryBytes = Short.toUnsignedInt(header.getShort(58));
      int count = Short.toUnsignedInt(header.getShort(60));
      if (header.getInt(0) != MAGIC || header.getShort(4) != WIDE_LITTLE_ENDIAN || count == 0) {
        return Optional.empty();
      }
      ByteBuffer table = map(channel, header.getLong(40), (long) entryBytes * count);
      ByteBuffer names =
          content(channel, table, entryBytes * Short.toUnsignedInt(header.getShort(62)));
      ByteBuffer wanted = UTF_8.encode(name + "\0");
      for (int entry = 0; entry < entryBytes * count; entry += entryBytes) {
        int start = table.getInt(entry);
        int length = Math.min(wanted.limit(), names.limit() - start);
        if (names.slice(start, length).equals(wanted)) {
          return Optional.of(content(channel, table, entry));
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw HpcException.cannot("read the sections of " + file, e);
    }
  }

  private static ByteBuffer content(FileChannel channel, ByteBuffer table, int entry)
      throws IOException {
    return map(channel, table.getLong(entry + 24), table.getLong(entry + 32));
  }

  private static ByteBuffer map(FileChannel channel, long start, long length) throws IOException {
    return channel.map(FileChannel.MapMode.READ_ONLY, start, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
