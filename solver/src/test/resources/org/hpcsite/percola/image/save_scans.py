"""Saves one small scan in the current folder, in the many ways that NumPy, tifffile and Pillow can.

good/ holds the scan with 0 for pore, values/ holds it with other values, and bad/ cannot be read.
"""
import gzip
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

z, y, x = np.indices((12, 9, 13))
solid = ((x // 3 * 7 + y * y + z * 5) % 7 > 1).astype("u1")  # Scans.isPore says the same.
noise = (x * 131 + y * 71 + z * 37) % 251


def save_slices(folder, extension, to_picture, depth=len(solid)):
    Path(folder).mkdir()
    for index in range(depth):
        to_picture(solid[index]).save(f"{folder}/Slice {index}.{extension}")


def grey(mode):
    return lambda plane: Image.fromarray(plane * 255).convert(mode)


def own_palette(plane):
    """Numbers the two greys in the order in which they appear, as PNG optimisers do."""
    first = plane[0, 0]
    picture = Image.fromarray(plane ^ first, "P")
    picture.putpalette([255 * first] * 3 + [255 * (1 - first)] * 3)
    return picture


def save_pages(name, pictures, compression):
    pictures[0].save(name, save_all=True, append_images=pictures[1:], compression=compression)


for folder in "good", "values", "bad":
    Path(folder).mkdir()

for code in "u1", "<u2", ">u2":
    data = solid.astype(code).tobytes()
    name = "good/" + code.replace("<", "little-").replace(">", "big-")
    Path(name + ".raw").write_bytes(data)
    Path(name + ".raw.gz").write_bytes(gzip.compress(data))
members = [gzip.compress(part.tobytes()) for part in (solid[:5], solid[5:])]
Path("good/two-members.raw.gz").write_bytes(b"".join(members))

for code in "?", "u1", "i1", "<u2", ">i2", ">u4", "<i4", "<u8", "<i8", "<f4", ">f8":
    array = solid.astype(code)
    np.save(f"good/c-{array.dtype.name}", array)
    np.save(f"good/fortran-{array.dtype.name}", np.asfortranarray(array))
np.save("good/batch", solid[None, ..., None])
with gzip.open("good/version-2.npy.gz", "wb") as file:
    np.lib.format.write_array(file, np.asfortranarray(solid), version=(2, 0))

for code in "?", "u1", "u2", "i4", "f4", "f8":
    tifffile.imwrite(f"good/{np.dtype(code).name}.tif", solid.astype(code))
for name, options in {
    "imagej": dict(imagej=True, byteorder=">"),
    "imagej-one-page": dict(imagej=True, byteorder=">", truncate=True),
    "tifffile-one-page": dict(truncate=True),
    "bigtiff": dict(bigtiff=True),
    "deflate": dict(compression="zlib", predictor=True, rowsperstrip=4),
    "tiled": dict(tile=(16, 16)),
    "white-is-zero": dict(photometric="miniswhite"),
    "ome": dict(ome=True, metadata={"axes": "ZYX"}),
}.items():
    tifffile.imwrite(f"good/{name}.tif", solid.astype("u2") * 1000, **options)
for compression, mode in ("tiff_lzw", "L"), ("packbits", "L"), ("group4", "1"):
    save_pages(f"good/{compression}.tif", [grey(mode)(plane) for plane in solid], compression)
with tifffile.TiffWriter("good/thumbnail.tif") as writer:
    writer.write(solid[0, ::2, ::2], subfiletype=1, metadata=None)
    writer.write(solid, metadata=None)

for extension in "tif", "png", "bmp":
    for mode in "1", "L", "P", "RGB":
        save_slices(f"good/{extension}-{mode}", extension, grey(mode))
save_slices("good/png-RGBA", "PNG", grey("RGBA"))
save_slices("good/png-16", "png", lambda plane: Image.fromarray(plane.astype("u2") * 40000))
save_slices("good/png-own-palettes", "png", own_palette)
for stray in "Thumbs.db", ".DS_Store", "._Slice 1.png", "scan.log":
    Path("good/png-L", stray).write_text("not a slice")

levels = (solid.astype("u2") * 3000 + noise * 4).astype("u2")
levels.astype("<u2").tofile("values/grey-little.raw")
levels.astype(">u2").tofile("values/grey-big.raw")
levels.astype("f4").tofile("values/grey-float.raw")
np.save("values/grey", levels)
np.save("values/labels", np.where(solid, 1 + z % 2 * 2, z % 2 * 2))
np.save("values/one-and-two", solid + 1)
np.save("values/tenths", np.where(solid, 0.7, 0.1).astype("f4"))
np.save("values/inverse", 1 - solid)
np.save("values/plane", solid[0])
tifffile.imwrite("values/tenths-rgb.tif", np.stack([np.load("values/tenths.npy")] * 3, -1), photometric="rgb")
for code in "i1", "i2", "i4":
    tifffile.imwrite(f"values/{code}.tif", np.where(solid, 100, -100).astype(code))
tifffile.imwrite("values/u4.tif", np.where(solid, 4e9, 7).astype("u4"))
tifffile.imwrite("values/packed.tif", np.ones((1500, 1500), "u1"), compression="zlib")
# A sparse file, which takes no room: only the corner of its last slices is written.
large = tifffile.memmap(
    "values/over-4-GB.tif", shape=(1100, 2000, 2000), dtype="u1", imagej=True, truncate=True
)
large[-12:, :9, :13] = solid
large.flush()

np.savez("bad/archive", solid)
np.save("bad/flat", solid.ravel())
np.save("bad/complex", solid.astype("c8"))
np.save("bad/nothing", solid[:0])
np.save("bad/nan", np.where(solid, np.nan, 0))
solid.tofile("bad/headerless.tif")
Path("bad/empty.raw").touch()
Path("bad/header.mhd").write_text("NDims = 3\nElementDataFile = scan.raw\n")
Path("bad/stack.tif.gz").write_bytes(gzip.compress(Path("good/uint8.tif").read_bytes()))
tifffile.imwrite("bad/hyperstack.tif", solid.reshape(6, 2, 9, 13), imagej=True)
tifffile.imwrite("bad/colour.tif", np.stack([solid, solid, solid * 9], -1))
save_pages("bad/jpeg.tif", [grey("L")(solid[0])], "jpeg")
save_pages("bad/unequal.tif", [grey("L")(solid[0]), grey("L")(solid[0, 1:])], "raw")
for name in "two-series", "unequal", "stack-inside":
    save_slices(f"bad/{name}", "png", grey("L"), 3)
for index in 1, 2:
    grey("L")(solid[0]).save(f"bad/two-series/mask{index}.png")
grey("L")(solid[0, 1:]).save("bad/unequal/Slice 3.png")
Path("bad/stack-inside/Slice 3.png").write_bytes(Path("good/uint8.tif").read_bytes())
Path("bad/no-slices").mkdir()
Path("bad/no-slices/Thumbs.db").touch()
