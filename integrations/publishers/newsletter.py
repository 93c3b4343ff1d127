"""The article as an email: a Resend broadcast, or SMTP to a mailing list. Those keep the subscribers."""

import contextlib
import math
import re
import smtplib
import ssl
from collections.abc import Callable
from dataclasses import dataclass, replace
from email.message import EmailMessage
from email.utils import formatdate
from html import escape
from urllib.parse import unquote, urlsplit

from integrations.markdown import replace_outside_code
from integrations.publishers.api import Api
from integrations.publishers.html import as_html, without_more
from integrations.publishers.interface import Attempt, NotSent, Post, Receipt, Refused, Unclear
from integrations.publishers.lengths import with_link

UNSUBSCRIBE = "{{{RESEND_UNSUBSCRIBE_URL}}}"
WHOLE_PHOTO = re.compile(r"!\[[^\]]*\]\(image:[^)]*\)\n*")
BAD_URL = "SMTP_URL is not of the form smtps://user:password@host; in a password, write / # ? as %2F %23 %3F."


def _parts(post: Post) -> tuple[str, str, str]:
    """Subject, text and HTML. Mail shows no players, and photos are left to the article itself."""
    body = replace_outside_code(WHOLE_PHOTO, lambda _: "", without_more(post.body))
    html = as_html(replace(post, body=body), str, players=False)
    link = f'<p><a href="{escape(post.link)}">{escape(post.link)}</a></p>' if post.link else ""
    return " ".join(post.title.split()), with_link(body, post.link), f"<h1>{escape(post.title)}</h1>\n{html}{link}"


@dataclass(frozen=True)
class Resend:
    url: str
    key: str
    sender: str
    # The segment for a language.
    segment: Callable[[str], str]
    repeatable_seconds: float = math.inf

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        api = Api("Resend", self.url, {"Authorization": f"Bearer {self.key}"}, "RESEND_API_KEY")
        is_new = "id" not in attempt.memo
        if is_new:
            # Triple braces are Resend's own placeholders.
            subject, text, html = (part.replace("{{{", "{ { {") for part in _parts(post))
            content = {
                "text": f"{text}\n\nUnsubscribe: {UNSUBSCRIBE}",
                "html": f'{html}<p><a href="{UNSUBSCRIBE}">Unsubscribe</a></p>',
            }
            draft = {"segment_id": self.segment(post.language), "from": self.sender, "subject": subject, **content}
            attempt.remember(id=api.call("POST", "/broadcasts", json=draft, harmless=True)["id"])
        path = f"/broadcasts/{attempt.memo['id']}"
        # A new one is not asked after, since Resend may allow only two requests a second.
        if is_new or api.call("GET", path)["status"] == "draft":
            api.call("POST", f"{path}/send", json={})
        return Receipt(f"Resend broadcast {attempt.memo['id']}", attempt.memo["id"])


@dataclass(frozen=True)
class MailingList:
    # smtps://user:password@host, or smtp://… for STARTTLS.
    url: str
    sender: str
    # The list's address for a language.
    address: Callable[[str], str]
    repeatable_seconds: float = 0

    def send(self, post: Post, attempt: Attempt) -> Receipt:
        subject, text, html = _parts(post)
        mail = EmailMessage()
        mail["Subject"], mail["From"], mail["To"] = subject, self.sender, self.address(post.language)
        mail["Date"], mail["Message-ID"] = formatdate(), f"<{post.marker}@masthead.invalid>"
        mail.set_content(text)
        mail.add_alternative(html, subtype="html")
        server = self._connect()
        try:
            refused = server.send_message(mail)
        except smtplib.SMTPResponseException as error:
            raise (NotSent if error.smtp_code < 500 else Refused)(f"The mail server refused ({error}).") from error
        except smtplib.SMTPRecipientsRefused as error:
            if all(code < 500 for code, _ in error.recipients.values()):
                raise NotSent("The mail server asked to be tried later.") from error
            raise Refused(f"The mail server refused the address {mail['To']}; correct NEWSLETTER_TO.") from error
        except OSError as error:
            raise Unclear(f"The mail server gave no answer ({error}).") from error
        finally:
            with contextlib.suppress(OSError):
                server.quit()
        return Receipt(str(mail["To"]), note=f"These addresses were refused: {', '.join(refused)}." if refused else "")

    def _connect(self) -> smtplib.SMTP:
        try:
            url = urlsplit(self.url)
            host, port = url.hostname, url.port
        except ValueError:
            # Its message would quote the password.
            raise Refused(BAD_URL) from None
        if not host or url.scheme not in ("smtp", "smtps") or "@" in url.path + url.query + url.fragment:
            raise Refused(BAD_URL)
        context = ssl.create_default_context()
        try:
            if url.scheme == "smtps":
                server: smtplib.SMTP = smtplib.SMTP_SSL(host, port or 465, timeout=45, context=context)
            else:
                server = smtplib.SMTP(host, port or 587, timeout=45)
                if host not in ("127.0.0.1", "localhost"):
                    server.starttls(context=context)
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
        except smtplib.SMTPAuthenticationError as error:
            raise Refused("The mail server refused the login; correct SMTP_URL in .env.") from error
        except OSError as error:
            raise NotSent(f"The mail server could not be used ({error}).") from error
        return server
