"""Prints what VTK's own reader finds in a .vti file: the grid, then a line for each cell array."""
import sys

from vtkmodules.vtkIOXML import vtkXMLImageDataReader

reader = vtkXMLImageDataReader()
reader.SetFileName(sys.argv[1])
reader.Update()
image = reader.GetOutput()
print("points", *image.GetDimensions())
print("spacing", *image.GetSpacing())
cells = image.GetCellData()
for index in range(cells.GetNumberOfArrays()):
    array = cells.GetArray(index)
    values = (value for cell in range(array.GetNumberOfTuples()) for value in array.GetTuple(cell))
    print(array.GetName(), *values)
