import draco from 'draco3dgltf';

/** The mesh through Draco's encoder, with no quantization. Node only. */
export async function encodeDraco({ positions, indices }) {
  const module = await draco.createEncoderModule();
  const [builder, mesh, packed] = [new module.MeshBuilder(), new module.Mesh(), new module.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, indices.length / 3, Uint32Array.from(indices));
  builder.AddFloatAttribute(mesh, module.POSITION, positions.length / 3, 3, Float32Array.from(positions));
  const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  return Uint8Array.from({ length }, (_, i) => packed.GetValue(i));
}
