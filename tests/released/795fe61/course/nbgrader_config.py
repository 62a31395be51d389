"""nbgrader reads this when it is run in this folder."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "kernel-lab"
# A cell that runs longer is stopped, and a test cell then earns nothing.
c.Execute.timeout = 60
