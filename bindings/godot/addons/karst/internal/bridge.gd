@tool
extends RefCounted
# The way to the library. Points cross it as offsets from `origin`.

var origin := Vector3i.ZERO
var error := ""

var _native := KarstNative.new()


# Gives `otherwise` after a failure, which it reports.
func ask(method: String, arguments: Array = [], otherwise: Variant = null) -> Variant:
	var answer: Variant = _native.invoke(method, origin, arguments)
	if answer is StringName:
		fail(answer)
		return otherwise
	error = ""
	return answer


# The same, but it only notes a failure.
func attempt(method: String, arguments: Array = []) -> bool:
	var answer: Variant = _native.invoke(method, origin, arguments)
	error = answer if answer is StringName else ""
	return error.is_empty()


# For streaming, which leaves `error` to scripts' own calls.
func peek(method: String, arguments: Array = [], otherwise: Variant = null) -> Variant:
	var answer: Variant = _native.invoke(method, origin, arguments)
	return otherwise if answer is StringName else answer


func fail(message: String) -> void:
	error = message
	push_error("Karst: " + message)


# A mistyped option would else be passed over in silence.
func has_only(options: Dictionary, known: PackedStringArray) -> bool:
	for key: Variant in options:
		if str(key) not in known:
			fail("there is no option \"%s\"\n  fix: use any of %s" % [key, ", ".join(known)])
			return false
	return true
