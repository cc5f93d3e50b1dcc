"""Opening words that give a line away as something other than body text."""

import re

FOOTER_WORDS = re.compile(r"©|copyright|all rights reserved|版权所有|ICP[备证]", re.IGNORECASE)
# The opening of a line of breadcrumbs.
TRAIL = re.compile(r"(?:您|你|当前|现在|所在|的){1,4}位置|You are here|(?:Home|首页|主页|网站首页) ?[>»›→/]")

NONE, CONTROL, END_OF_BODY, CREDIT = range(4)

# An English entry is a line's first word or two; a Chinese one, its first two to four characters.
_OPENINGS = {
    CONTROL: """share|tweet|subscribe|sign up|sign in|log in|login|follow|click|read more|learn more|see more
        |see all|view|show|load more|skip|back to|advertisement|sponsored|ad|print|email this|download|search
        |menu|home|close|next|previous|prev|add to|watch|listen|facebook|twitter|linkedin|pinterest|whatsapp
        |loading|get started|contact us|copy|edit|on this|table of|reply|like|sort|filter|we use|accept
        |分享|打印|关闭|返回|登录|注册|首页|点击|扫一扫|扫码|扫描|下载|收藏|举报|回复|广告|字号|字体|更多
        |查看|展开|当前位置|您现在|您的位置|您当前|微信|打开|加载|搜索|关注|点赞""",
    END_OF_BODY: """related|recommended|more from|more on|more stories|more in|you may|you might|read next
        |also read|read also|most popular|most read|popular|trending|latest|recent posts|comments|leave a
        |tags|tagged|topics|filed under|about the|copyright|©|all rights|was this|privacy|terms|newsletter
        |相关新闻|相关阅读|相关文章|相关链接|相关推荐|相关报道|相关内容|推荐|热门|热点|猜你|延伸阅读|上一篇
        |下一篇|上一条|下一条|上一页|下一页|版权|免责|声明|特别声明|网友评论|评论|发表评论|友情链接|主办|精彩
        |责任编辑|责编|标签|关键词""",
    CREDIT: """by|posted|published|updated|last updated|written by|photo|image|credit|source|author|reporting
        |来源|作者|编辑|发布|时间|日期|浏览|阅读|原标题|图片|稿源|记者""",
}
_CUES = {words.strip(): cue for cue, openings in _OPENINGS.items() for words in openings.split("|")}


def cue_of(text: str) -> int:
    text = text[:24].lstrip("([（【 ")
    if text[:1] >= "\u3400":
        return _CUES.get(text[:4]) or _CUES.get(text[:3]) or _CUES.get(text[:2], NONE)
    words = text.lower().replace(":", " ").split(" ", 2)
    return _CUES.get(" ".join(words[:2])) or _CUES.get(words[0], NONE)
