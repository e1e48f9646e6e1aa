from contextlib import ExitStack

import pytest

from bench import services
from bench.server import Server
from tests.programs import required_program
from tests.site.people import Project, booking, signed_in


@pytest.fixture(scope="package", params=["sqlite", "postgres+redis"])
def server(request, tmp_path_factory):
    """Every test that uses it runs on both set-ups."""
    env = {"DIALOOM_JOB_LEASE": "8"}
    with ExitStack() as stack:
        if request.param != "sqlite":
            required_program("initdb")
            required_program("redis-server")
            env["DATABASE_URL"] = stack.enter_context(services.postgres())
            env["REDIS_URL"] = stack.enter_context(services.redis())
        running = stack.enter_context(Server(tmp_path_factory.mktemp("home"), env=env))
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="package")
def cast(server):
    return signed_in(server, "owner", *(f"person-{number}" for number in range(20)))


@pytest.fixture
def owner(cast):
    return cast[0]


@pytest.fixture
def people(cast):
    return cast[1:]


@pytest.fixture
def project(owner):
    return Project(owner)


@pytest.fixture
def waiting(project):
    """A project with three dialogues to annotate."""
    areas = {"d1": "north", "d2": "south", "d3": "east"}
    project.upload([booking(name, area) for name, area in areas.items()], **{"as": "text"})
    return project
