export const HELP = `Usage: voxel-view IN OUT [size] [options]

Turns the mesh IN into voxels, and writes them to OUT.

  IN      a path or URL: STL, OBJ, PLY, OFF, glTF, GLB, 3MF or HDF5
  OUT     a path ending in .h5, .hdf5, .binvox, .vox, .nrrd, .npy or .vti
  size    voxels on each axis, as 256 or 256 128 64 (default 128, up to 8192)

Which voxels:
  --solid           those inside; the default unless --surface is given
  --surface MODE    those on the surface: conservative, thin, shell or depth
  --fill RULE       what is inside: auto (default), nonzero, parity or vote
  --color           keep the mesh's colours, in .vox, HDF5 and the preview

The grid:
  --voxel-size N    a voxel's edge in mesh units, or X,Y,Z; instead of size
  --bounds BOX      minX,minY,minZ,maxX,maxY,maxZ, or fit
  --padding N       empty voxels on both sides of every axis
  --tight           cut each axis to the voxels that the mesh needs
  --up AXIS         y or z, for .vox and the preview; it turns no voxel

Input and output:
  --format NAME     read IN as stl, obj, ply, off, gltf, 3mf or hdf5
  --preview PNG     also draw the voxels to a picture
  --json            print dims, origin, voxelSize, count, warnings and stats
  -q, --quiet       print no progress, summary or warnings
  -h, --help        print this text
  -v, --version     print the version

Examples:
  voxel-view part.stl part.npy --voxel-size 0.2
  voxel-view model.glb model.vox 96 --surface conservative --color --tight
  voxel-view in.h5 out.h5 256 --fill parity --bounds -1,-1,-1,1,1,1

Exit status: 0 done, 1 failed, 2 wrong usage.
`;
