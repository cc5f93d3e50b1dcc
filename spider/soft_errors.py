"""Recognises pages that stand in for the one asked for: error notices, walls and empty shells."""

import re

from shared.extract.reading import Reading
from shared.fetch.fetcher import Reply
from shared.text.fold import fold

# A notice is short. A longer text that uses the same words is about them.
NOTICE, TITLED_NOTICE = 300, 1000
BARE_NOTICE_BYTES, HEADLINE = 400, 60  # in bytes, since Chinese says more with a character

_SAYS_GONE = re.compile(
    r"(页面|网页|文章|内容|信息|栏目|资源|文件|链接|地址|主页|教师|用户)[^，。\n]{0,8}"
    r"(不存在|未找到|没有?找到|找不到|被删除|已删除|已失效|已下线|走丢|丢失了)"
    r"|(找不到|未找到|没有找到|无法找到)[^，。\n]{0,10}(页面|网页|文章|内容|资源|文件)"
    r"|\b(page|file|profile|article|url|content|resource)\b[^.\n]{0,45}"
    r"(not found|(not|n't) be found|(not|n't) exist|no longer (exists|available)|has been (removed|deleted))"
    r"|(not|n't) find (the|that|this) page|\b404\b\W{0,3}(not found|error|错误)"
    r"|error\W{0,3}404\b|^(404|not found)$",
    re.MULTILINE,
)
_MAINTENANCE = re.compile(
    r"(系统|网站|站点|服务器)(正在)?(维护|升级)(中|，|。|$)|正在(进行)?(系统)?维护"
    r"|暂停访问|数据库连接(失败|错误)|访问过于频繁"
    r"|(down for|under|undergoing) (scheduled )?maintenance|temporarily unavailable|service unavailable"
    r"|error establishing a database connection",
    re.MULTILINE,
)
_CAPTCHA = re.compile(
    r"(输入|完成|填写)[^，。\n]{0,6}验证|人机验证|安全验证|滑动验证|[拖滑]动[^，。\n]{0,4}滑块|captcha"
    r"|verify (that )?you are (a )?human"
    r"|checking your browser|are you a robot|just a moment"
)
_SIGN_IN_TITLE = re.compile(r"登录|登陆|身份认证|\b(log|sign)[ -]?(in|on)\b|authentication")
_SIGN_IN = re.compile(
    r"请先?登[录陆]|登[录陆]后(才|方|即)?(能|可)?以?(查看|访问|浏览)|(无权|没有权限)(访问|查看)|仅限校内"
    r"|(please|must|need to) (log|sign) ?in|(log|sign) ?in (is )?required"
    r"|(log|sign) ?in to (view|continue|see)"
)
_EXPLAINS = re.compile(r"如何|怎[么样]|为什么|解决|研究|\b(how|why|what|fix(ing)?)\b")
_FORWARDS = re.compile(r"跳转|转向|已[迁搬]|redirect|\bmoved\b|click here|please wait")
_NEEDS_SCRIPTS = re.compile(
    r"(enable|requires?|without|启用|开启|打开|支持)[^.。\n]{0,12}javascript|^\W*(loading|加载中|正在加载)\W*$"
)


def of_page(reading: Reading) -> str | None:
    """The reason not to store a page that answered 200, or None."""
    content = reading.content
    size = len(content.text)
    if size > TITLED_NOTICE or content.file_type != "html":
        return None
    title, text = fold(content.title), fold(content.text)
    said = _prominent(title, text, reading.is_profile)
    if _SAYS_GONE.search(said):
        return "says_gone"
    if _MAINTENANCE.search(said):
        return "maintenance"
    if (content.has_password_field and (_SIGN_IN_TITLE.search(said) or size < 20)) or _SIGN_IN.search(said):
        return "sign_in"
    if (size <= NOTICE or content.has_captcha) and _CAPTCHA.search(said):
        return "captcha"
    if content.has_captcha and size < 20:
        return "captcha"
    if (
        size <= NOTICE
        and any(link.kind == "refresh" for link in content.links)
        and (not size or _FORWARDS.search(said))
    ):
        return "forwards"
    if content.has_scripts and (not size or (size <= NOTICE and _NEEDS_SCRIPTS.search(text))):
        return "needs_scripts"
    return None if size else "no_text"


def _prominent(title: str, text: str, is_profile: bool) -> str:
    """Where a notice would stand."""
    if is_profile:  # a short one may say "no papers found", or carry a sign-in box
        return title
    if len(text.encode()) <= BARE_NOTICE_BYTES:
        return f"{title}\n{text}"
    first = text.partition("\n")[0]
    lines = [title, first] if len(text) <= NOTICE and len(first) <= HEADLINE else [title]
    return "\n".join(line for line in lines if not _EXPLAINS.search(line))


def of_refusal(reply: Reply) -> str | None:
    """The wall behind an error status, or None."""
    if reply.status in (401, 407):
        return "sign_in"
    is_challenge = reply.headers.get("Cf-Mitigated") == "challenge"
    if reply.status in (403, 412, 429, 503) and (
        is_challenge or _CAPTCHA.search(reply.body.decode(errors="ignore").lower())
    ):
        return None if reply.retry_after else "captcha"
    return None
