"""The two ways of writing. A large model takes the whole article at once, and a small one a section at a time."""

from crew.editorial.writers.large import LargeWriter
from crew.editorial.writers.small import SmallWriter
from crew.team.staff import Job, Staff

Writer = LargeWriter | SmallWriter


def writer_for(staff: Staff, job: Job) -> Writer:
    return LargeWriter(staff, job) if staff.profile(job).writes_whole_articles else SmallWriter(staff, job)
