extends SceneTree
# Runs the test_ methods of some files: godot -s tests/run.gd -- NAME... For world_test.gd, NAME is world.

const Case := preload("case.gd")


func _initialize() -> void:
	_run_all.call_deferred()


func _run_all() -> void:
	var failures := 0
	var passes := 0
	for name in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/%s_test.gd" % name.get_slice(":", 0))
		if script == null or not script.can_instantiate():
			failures += 1
			continue
		for method in script.get_script_method_list():
			var test: String = method["name"]
			if not test.begins_with("test_") or (name.contains(":") and not test.contains(name.get_slice(":", 1))):
				continue
			var started := Time.get_ticks_msec()
			var case: Case = script.new()
			root.add_child(case)
			await case.call(test)
			var is_good := case.checks > 0 and case.failures == 0
			print("%s %s.%s (%d ms)" % ["ok" if is_good else "FAILED", name, test, Time.get_ticks_msec() - started])
			passes += int(is_good)
			failures += int(not is_good)
			case.queue_free()
			await process_frame
	quit(0 if failures == 0 and passes > 0 else 1)
