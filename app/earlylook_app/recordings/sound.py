"""Takes out sound that has no consent. The player sends none, but an uploaded file may hold it."""

from typing import BinaryIO, cast
from uuid import UUID

from sqlalchemy import update

from earlylook_app.imports.tables import ImportedScreening
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from earlylook_app.site import Site


def remove_if_declined(site: Site, recording_id: UUID) -> None:
    """A file imported for research stays as it came: its consent was taken elsewhere."""
    from earlylook.face.container import NoPicture, has_sound
    from earlylook.face.playback import without_sound
    from earlylook.imports.recognise import is_export

    with site.sessions() as db:
        if (take := db.get(Recording, recording_id)) is None:
            return
        imported = db.get(ImportedScreening, take.screening_id)
        if take.screening.sound_consented or imported:
            return
        holder = db.get_one(Recording, take.video_in or take.id)
        files = RecordingFiles(site, holder)
        video = files.video(db)

    def note(**values: int) -> None:
        with site.sessions.begin() as db:
            db.execute(update(Recording).filter_by(id=holder.id).values(**values))

    try:
        if not is_export(video) and has_sound(video):
            copy = files.silent_writer()
            without_sound(video, cast(BinaryIO, copy))
            copy.save()
            note(silent_bytes=copy.size)
        elif not holder.silent_bytes:
            return
    except NoPicture:
        note(chunk_count=0)
        files.delete_video()
        raise
    files.delete_video()
