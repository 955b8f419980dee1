from sqlalchemy.orm import Session

from earlylook.face.container import has_sound
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Save, Task, never
from earlylook_app.media import convert
from earlylook_app.media.addresses import under_static
from earlylook_app.media.files import MediaFiles, discard_upload
from earlylook_app.media.service import CONVERT
from earlylook_app.media.tables import Replacement, ReplacementState, is_picture
from earlylook_app.shipped import STATIC
from earlylook_app.site import Site


def _convert(site: Site, job: Job, progress: Progress) -> Save:
    with site.sessions() as db:
        replacement = db.get_one(Replacement, job.subject_id)
    files, shipped = MediaFiles(site, replacement), STATIC / under_static(replacement.replaces)
    if is_picture(replacement.replaces):
        content = poster = convert.convert_picture(files.upload())
    else:
        needs_sound = shipped.is_file() and has_sound(shipped)
        content, poster = convert.convert_movie(
            files.upload(), replacement.seconds, needs_sound=needs_sound, progress=progress
        )
    files.put_converted(content, poster)

    def save(db: Session) -> None:
        stored = db.get_one(Replacement, job.subject_id)
        stored.state, stored.converted_bytes = ReplacementState.ready, len(content)
        discard_upload(db, stored)

    return save


def _refused(db: Session, job: Job, reason: str) -> None:
    replacement = db.get_one(Replacement, job.subject_id)
    replacement.state, replacement.error = ReplacementState.refused, reason
    discard_upload(db, replacement)


TASKS = (
    Task(CONVERT, _convert, _refused, check_retry=never("The file was not kept. Upload it again.")),
)
