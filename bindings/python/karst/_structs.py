"""The structs of karst/karst.h. Pointers are addresses, so that NumPy can take the records."""

from ctypes import (
    Structure,
    c_char_p,
    c_double,
    c_float,
    c_int8,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
)
from typing import Any

address = c_size_t


def _struct(c_name: str, /, **fields: Any) -> Any:
    return type(c_name, (Structure,), {"_fields_": list(fields.items())})


Options = _struct(
    "karst_options", seed=c_int64, threads=c_int32, flags=c_uint32, reserved=c_int64 * 6
)
File = _struct("karst_file", path=c_char_p, bytes=c_char_p, size=c_size_t)
Material = _struct(
    "karst_material", name=c_char_p, part=c_int32, colors=c_uint8 * 3 * 3, emit=c_uint8 * 3
)
Vertex = _struct(
    "karst_vertex",
    position=c_float * 3,
    uv=c_float * 2,
    normal=c_int8 * 3,
    facing=c_uint8,
    material=c_uint32,
)
Color = _struct(
    "karst_color",
    rgb=c_uint8 * 3,
    stained=c_uint8,
    light=c_uint8 * 4,
    tint=c_uint8 * 3,
    open=c_uint8,
)
Blend = _struct("karst_blend", materials=c_uint16 * 3, weights=c_uint8 * 3, unused=c_uint8 * 3)
Change = _struct(
    "karst_change",
    kind=c_int32,
    chunk=c_int32 * 3,
    vertices=address,
    colors=address,
    indices=address,
    vertex_count=c_uint32,
    index_count=c_uint32,
    part_ends=c_uint32 * 8,
    blends=address,
    reserved=c_uint64 * 3,
)
View = _struct(
    "karst_view",
    meshes=c_double,
    horizon=c_double,
    colliders=c_double,
    instances=c_double,
    reserved=c_int64 * 4,
)
Collider = _struct(
    "karst_collider",
    kind=c_int32,
    chunk=c_int32 * 3,
    positions=address,
    indices=address,
    materials=address,
    vertex_count=c_uint32,
    index_count=c_uint32,
    reserved=c_uint64 * 2,
)
Instance = _struct(
    "karst_instance",
    position=c_double * 3,
    scatter=c_char_p,
    prefab=c_char_p,
    yaw=c_float,
    length=c_float,
    radius=c_float,
    random=c_uint32,
    flags=c_uint32,
    unused=c_uint32,
)
Planting = _struct(
    "karst_planting",
    kind=c_int32,
    chunk=c_int32 * 3,
    instances=address,
    count=c_uint32,
    unused=c_uint32,
    reserved=c_uint64 * 2,
)
LodVertex = _struct(
    "karst_lod_vertex",
    position=c_float * 3,
    morph=c_float,
    sea_depth=c_float,
    normal=c_int8 * 3,
    daylight=c_uint8,
    top=c_uint8 * 4,
    side=c_uint8 * 4,
    canopy=c_uint8 * 4,
)
LodBox = _struct("karst_lod_box", min=c_float * 3, max=c_float * 3, rgb=c_uint8 * 3, kind=c_uint8)
LodChange = _struct(
    "karst_lod_change",
    kind=c_int32,
    chunk=c_int32 * 3,
    level=c_int32,
    vertex_count=c_uint32,
    index_count=c_uint32,
    box_count=c_uint32,
    vertices=address,
    indices=address,
    boxes=address,
    morph_range=c_float * 2,
    canopy_range=c_float * 2,
    reserved=c_uint64 * 2,
)
Changes = _struct(
    "karst_changes",
    meshes=address,
    horizon=address,
    colliders=address,
    plantings=address,
    mesh_count=c_size_t,
    horizon_count=c_size_t,
    collider_count=c_size_t,
    planting_count=c_size_t,
    reserved=c_uint64 * 4,
)
Sky = _struct(
    "karst_sky",
    towards_sun=c_float * 3,
    towards_light=c_float * 3,
    direct=c_float * 3,
    ambient=c_float * 3,
    zenith=c_float * 3,
    horizon=c_float * 3,
    extinction=c_float * 3,
    sea=c_float * 3,
    clouds=c_float,
    has_sky=c_int32,
    reserved=c_int64 * 4,
)
Brush = _struct(
    "karst_brush",
    tool=c_int32,
    flags=c_uint32,
    centre=c_double * 3,
    radius=c_double,
    material=c_uint32,
    rgb=c_uint8 * 3,
    unused=c_uint8,
    plane_point=c_double * 3,
    plane_normal=c_double * 3,
    reserved=c_int64 * 4,
)
Column = _struct("karst_column", height=c_double, water=c_double, material=c_uint32, biome=c_int32)
Hit = _struct(
    "karst_hit", normal=c_double * 3, distance=c_double, voxel=c_int32 * 3, material=c_uint32
)
Body = _struct(
    "karst_body",
    feet=c_double * 3,
    rising=c_double,
    unspent=c_double,
    flying=c_int32,
    grounded=c_int32,
    swimming=c_int32,
    wants_jump=c_int32,
    width=c_double,
    height=c_double,
    reserved=c_int64 * 2,
)
ExportOptions = _struct(
    "karst_export_options",
    flags=c_uint32,
    tile=c_int32,
    simplify=c_double,
    triangles=c_int64,
    fit=c_double,
    nozzle=c_double,
    reserved=c_int64 * 1,
)
ImportOptions = _struct(
    "karst_import_options",
    seed=c_int64,
    flags=c_uint32,
    threads=c_int32,
    recipe=c_char_p,
    blocks=c_char_p,
    at=c_int32 * 3,
    unused=c_int32,
    size=c_int32 * 2,
    encoding=c_char_p,
    spacing=c_double,
    height=c_double,
    exaggerate=c_double,
    clearance=c_double * 2,
    reserved=c_int64 * 4,
)
Image = _struct("karst_image", pixels=address, width=c_int32, height=c_int32)
Noise = _struct(
    "karst_noise",
    seed=c_int64,
    kind=c_int32,
    dimensions=c_int32,
    octaves=c_int32,
    ridged=c_int32,
    lacunarity=c_double,
    gain=c_double,
)
Surface = _struct(
    "karst_surface",
    positions=address,
    normals=address,
    indices=address,
    vertex_count=c_size_t,
    index_count=c_size_t,
)
Array = _struct("karst_array", data=address, type=c_int32, size=c_int32 * 3, strides=c_int64 * 3)
MeshOptions = _struct(
    "karst_mesh_options",
    level=c_double,
    spacing=c_double * 3,
    margin=c_int32,
    flags=c_uint32,
    reserved=c_int64 * 4,
)
