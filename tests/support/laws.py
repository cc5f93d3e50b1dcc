"""A small body of made-up law, and a judgment to proofread with it."""

from functools import cache

from shared.lexicon import builds
from shared.proofread import learning, stored_models
from tests.support import stock

LAWS = {
    "青岚市审判工作规程": """第一条 当事人对自己提出的诉讼请求，应当提供证据予以证明。
第二条 原告的诉讼请求有事实和法律依据的，人民法院予以支持。
第三条 被告经传票传唤，无正当理由拒不到庭的，可以缺席判决。
第四条 人民法院适用简易程序审理案件，应当公开开庭。
第五条 被告提出的抗辩没有证据的，人民法院不予支持。
第六条 起诉不符合条件的，裁定不予受理；已经受理的，裁定驳回起诉。
第七条 原告的主张不能成立的，判决驳回原告的诉讼请求。
第八条 当事人不服判决的，可以在判决书送达之日起十五日内提起上诉。""",
    "青岚市合同管理办法": """第一条 依法成立的合同，对当事人具有法律约束力。
第二条 当事人应当按照合同约定全面履行自己的义务。
第三条 一方不履行合同义务的，应当承担违约责任，并赔偿对方的损失。
第四条 买受人逾期支付货款的，应当承担违约责任。
第五条 约定的违约金过高的，人民法院可以根据请求予以减少。
第六条 任何一方不得擅自变更或者解除合同。
第七条 对双方没有争议的事实，人民法院予以确认。
第八条 被告未在指定期间履行付款义务的，应当加倍支付利息。""",
    "青岚市市场监督条例": """第一条 经营者不得擅自变更登记事项，违反规定的，依法予以处罚。
第二条 经营者侵犯消费者合法权益的，应当承担赔偿责任。
第三条 申请材料齐全的，登记机关应当予以登记，并发给营业执照。
第四条 对拒不改正的经营者，登记机关可以予以公告。
第五条 行政机关应当依照法定程序履行监督管理职责。
第六条 当事人对处罚决定不服的，可以申请行政复议，也可以向人民法院提起诉讼。""",
}

JUDGMENT = """青岚市人民法院民事判决书
（2031）青0105民初318号
原告：汪志成，男，住青岚市。
被告：常依琳，女，住青岚市。
本院适用简易程序审理了本案。2031年3月5日，汪志成向常依琳交付设备，价款为人民币肆万捌仟元。
本院认为，被告未按照合同约定履行义务，应当承担违约责任。
原告的诉讼请求有事实和法律依据，本院予以支持。
依照《青岚市合同管理办法》第三条，判决被告支付货款48,000元。
审判员　路正清
"""
SLIPS = {"被吿未": "被告未", "违约则任": "违约责任", "子以支持": "予以支持"}
FOUND = [("被吿", "被告"), ("则任", "责任"), ("子以", "予以")]


def spoilt(text=JUDGMENT):
    for wrong, right in SLIPS.items():
        text = text.replace(right, wrong)
    return text


@cache
def learnt():
    return learning.learn(LAWS.values())


def install(index):
    """The laws as records, and their language model as that of a live lexicon. Returns ids by title."""
    database = index.database
    rows = {f"law{n}": {"title": title, "text": text} for n, (title, text) in enumerate(LAWS.items())}
    ids = stock.add(database, **rows)
    index.catch_up()
    build_id = builds.begin(database, None)
    stored_models.save(database, build_id, learnt())
    builds.go_live(database, build_id, None)
    return dict(zip(LAWS, ids.values(), strict=True))
