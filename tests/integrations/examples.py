QUESTION = "My kettle leaks from the handle. Can I replace the seal?"
# Worst first, so that an adapter which kept the order would fail.
PASSAGES = [
    "Bread rises faster in a warm kitchen.",
    "A kettle should be descaled every month.",
    "If the kettle leaks from the handle, you can replace the seal.",
]
