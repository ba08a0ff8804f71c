extends "case.gd"
# Each leaves its picture in the folder KARST_PICTURES.

const RECIPE := """
extends = "flat"
atmosphere.clouds = 0
materials.rock = { shape = "smooth", color = "#c040c0" }
materials.white = { color = "#d0d0d0", pattern = "plain" }
materials.red_lamp = { emit = [26, 0, 0] }
materials.blue_glass = { color = "#2040ff", absorb = [4, 4, 0, 0] }
materials.water = { shape = "liquid", color = "#2070c0" }
materials.tulip = { shape = "plant", pattern = "flower", color = "#ffe000" }
"""

var terrain: KarstTerrain
var camera := Camera3D.new()


func _ready() -> void:
	terrain = add_terrain(write("stage.toml", RECIPE))
	add_child(camera)


# Nothing is drawn meanwhile, since a renderer in software is slow.
func picture(title: String) -> Image:
	RenderingServer.render_loop_enabled = false
	await frames(3)
	await until("all loads", terrain.is_loaded)
	RenderingServer.render_loop_enabled = true
	for i in 2:
		await RenderingServer.frame_post_draw
	RenderingServer.render_loop_enabled = false
	var image := get_viewport().get_texture().get_image()
	image.save_png(OS.get_environment("KARST_PICTURES").path_join("%s-%s.png" % [title, RenderingServer.get_current_rendering_method()]))
	return image


func color_at(image: Image, point: Vector3) -> Color:
	return image.get_pixelv(Vector2i(camera.unproject_position(point)))


func test_each_part_shows_out_to_the_horizon() -> void:
	add_viewer(Vector3.ZERO, 64.0, 0.0).horizon_distance = 1024.0
	camera.look_at_from_position(Vector3(0.5, 4, 6), Vector3(0.5, 1, -2))
	for command: String in ["sphere -4.5 1 -1.5 1.6 rock", "fill 3 0 -2 4 1 -2 blue_glass", "fill -1 -3 -1 1 -1 1 water", "fill 2 0 2 4 0 2 tulip"]:
		check(terrain.run(command)["changed"] > 0, command)
	var image := await picture("parts")
	var rock := color_at(image, Vector3(-4, 1.5, -0.5))
	check(rock.r > 1.4 * rock.g and rock.b > 1.4 * rock.g, "the rock is purple: %s" % rock)
	for point: Vector3 in [Vector3(4.5, 1.5, -1), Vector3(0.5, 0, 0.5), Vector3(0, 150, -900)]:
		check(color_at(image, point).b > 1.2 * color_at(image, point).r, "glass, water and sky are blue: %s" % color_at(image, point))
	for point: Vector3 in [Vector3(-2, 0, 2), Vector3(0, 0, -130)]:
		check(color_at(image, point).g > 1.1 * color_at(image, point).b, "near and far grass is green: %s" % color_at(image, point))

	var own := StandardMaterial3D.new()
	own.albedo_color = Color.RED
	terrain.block_material = own
	var grass := color_at(await picture("replaced"), Vector3(-2, 0, 2))
	check(grass.r > 2.0 * grass.g, "a user's material takes the place of the terrain's: %s" % grass)


func test_a_cave_is_dark_until_it_is_lit() -> void:
	const WALL := Vector3(0.5, -18, -4)
	add_viewer(Vector3(0, -18, 0), 16.0, 0.0)
	camera.look_at_from_position(Vector3(0.5, -18, 3), WALL)
	terrain.run("fill -5 -21 -5 5 -15 5 white")
	terrain.run("fill -4 -20 -4 4 -16 4 air")
	var dark := color_at(await picture("dark"), WALL)
	check(dark.v < 0.1, "neither sun nor sky gets in: %s" % dark)

	var torch := OmniLight3D.new()
	torch.light_color = Color.GREEN
	torch.position = WALL + Vector3(0, 0, 2)
	add_child(torch)
	var green := color_at(await picture("omni"), WALL)
	check(green.g > 0.3 and green.g > 3.0 * green.r, "Godot's light shows: %s" % green)
	torch.free()

	terrain.run("set 2 -20 -2 red_lamp")
	var red := color_at(await picture("lamp"), WALL)
	check(red.r > 0.3 and red.r > 3.0 * red.g, "Karst's light shows: %s" % red)
