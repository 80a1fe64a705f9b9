"""A small chain with awkward names, and a reading written on one line."""

from datetime import date, timedelta

from storelens.answers.reading import Clarification
from storelens.dates.period import Period
from support.facts import add

TODAY = date(2026, 11, 18)
STORES = {
    "武汉光谷店": "武汉",
    "武汉江汉路店": "武汉",
    "长沙五一广场店": "长沙",
    "北京三里屯店": "北京",
    "杭州西湖店": "杭州",
}
PRODUCTS = {
    "奶茶": ["珍珠奶茶", "芋泥波波奶茶", "四季春"],
    "果茶": ["杨枝甘露", "满杯百香果", "多肉葡萄"],
    "咖啡": ["生椰拿铁", "燕麦拿铁", "美式", "Flat White"],
    "周边": ["保温杯", "每日坚果", "青岛啤酒"],
    "热菜": ["宫保鸡丁", "三杯鸡", "十三香小龙虾"],
    "感冒药": ["999感冒灵", "维生素C片"],
    "女装": ["连衣裙", "学生外套"],
}
CHANNELS, PAYMENTS = ["堂食", "美团外卖", "饿了么", "小程序"], ["微信", "支付宝", "现金", "医保卡"]


# The same in English, where names are also common words.
HIGH_STREET = {
    "stores": {
        "Market Street": "York", "Newcastle-under-Lyme": "Newcastle-under-Lyme", "King's Cross": "London",
        "Camden": "London", "Deal": "Deal",
    },
    "products": {
        "Cafe": ["Flat White", "Cheese Scone", "Fish & Chips"],
        "Books": ["Road Atlas", "Diary 2027"],
        "Gifts": ["Scented Candle", "Tote Bag", "Strawberry Jam", "Gift Box"],
        "Stationery": ["Notebook A5", "Fountain Pen", "Gel Pen"],
    },
    "channels": ["In-store", "Click & Collect", "Website", "Deliveroo"],
    "payments": ["Card", "Cash", "Apple Pay", "Voucher"],
}  # fmt: skip


def stock_the_chain(facts, stores=STORES, products=PRODUCTS, channels=CHANNELS, payments=PAYMENTS):
    goods = [(category, product) for category, listed in products.items() for product in listed]
    days = [TODAY - timedelta(back) for back in (*range(1, 40), 700)]
    places = [{"store": store, "city": city} for store, city in stores.items()]
    sales = [
        {
            "time": f"{day} {10 + n % 12}:00:00", "order_no": str(n), "cost": 8, "units": 1,
            "revenue": 20 - sorted(stores).index(place["store"]),
            "category": goods[n % len(goods)][0], "product": goods[n % len(goods)][1], "channel": channels[n % 4],
            "payment": payments[n // 4 % 4], "staff": ["小王", "李娜"][n % 2], "member": f"M{n % 50:05}", **place,
        }
        for n, (day, place) in enumerate((day, place) for day in days for place in places)
    ]  # fmt: skip
    add(facts, "sales", sales)
    add(facts, "traffic", [{"day": days[0], "visitors": 9, **place} for place in places])
    add(facts, "stock", [{"day": days[0], "product": "保温杯", "category": "周边", "stock": 9, **places[0]}])
    add(facts, "expenses", [{"day": "2026-10-01", "expenses": 9, "expense_type": "房租", **places[0]}])
    add(facts, "targets", [{"day": "2026-10-01", "target": 9, **place} for place in places])


def written(understood):
    """`ask` for a clarification; several readings are parted by ` ; `."""
    return "ask" if isinstance(understood, Clarification) else " ; ".join(map(_reading, understood))


def dates(period):
    """A month of this year is `10`, and a day `10-01`; the period is cut off at today."""
    if period == period.of_month(period.start).model_copy(update={"unit": period.unit}):
        text = f"{period.start:%Y-%m}"
    else:
        period = Period(start=period.start, end=period.end).until(TODAY)
        text = str(period.start) if period.length == 1 else f"{period.start}..{period.end}"
    return text.replace(f"{TODAY.year}-", "")


def _reading(reading):
    plain = reading.intent in ("query", "comparison", "trend")
    words = [None if plain else reading.intent, reading.premise, reading.topic and f"topic={reading.topic}"]
    if query := reading.query:
        main = query.metrics[0]
        words += [",".join(map(_figure, query.metrics)), dates(query.period)]
        words += [query.baseline and f"vs={dates(query.baseline)}", *sorted(map(_condition, query.filters))]
        words += [query.group_by and f"by={','.join(query.group_by)}", *(f"[{_scope(side)}]" for side in query.sides)]
        words += [_ranking(query.ranking, main), *(_test(each, main) for each in query.thresholds)]
        words += [query.same_store and "same", query.unit and f"in={query.unit}"]
    return " ".join(filter(None, words))


def _figure(figure):
    match getattr(figure, "kind", None):
        case None:
            return figure if isinstance(figure, str) else f"{figure:.12g}"
        case "aggregate":
            return f"{figure.statistic}({figure.column})"
        case "arithmetic":
            return f"({_figure(figure.left)}{figure.operator}{_figure(figure.right)})"
        case "scoped":
            return f"{_figure(figure.figure)}[{_scope(figure)}]"
        case "streak":
            return f"streak({' '.join(map(_test, figure.thresholds))})"
        case "what_if":
            change = f"{figure.changed}{'=' * figure.to}{figure.by:+g}{'x' * figure.relative}"
            return f"if({' '.join([_figure(figure.figure), change, *map(_condition, figure.filters)])})"
    name = getattr(figure, "statistic", getattr(figure, "function", figure.kind))
    name += "%" * getattr(figure, "rate", False) + str(figure.size if getattr(figure, "size", 1) > 1 else "")
    inner = "/".join([_figure(figure.figure), *getattr(figure, "over", ())])
    return f"{name}({' '.join([inner, *map(_test, getattr(figure, 'thresholds', ()))])})"


def _scope(part):
    period = getattr(part, "period", None)
    return " ".join([*([dates(period)] if period else []), *sorted(map(_condition, part.filters))])


def _condition(kept):
    match kept.kind:
        case "number":
            return f"{kept.column}{kept.operator}{kept.value:g}"
        case "any":
            return f"{'!' * kept.exclude}({' or '.join(' '.join(map(_condition, each)) for each in kept.options)})"
        case "among":
            said = filter(None, [_scope(kept), *map(_test, kept.thresholds), _ranking(kept.ranking)])
            return f"{','.join(kept.dimensions)}{'!' * kept.exclude}{{{' '.join(said)}}}"
    values = kept.values
    if kept.dimension in ("hour", "day") and len(values) > 2:
        values = [f"{values[0]}..{values[-1]}"]
    sign = {"equals": "=", "contains": "~", "present": "?"}[kept.match]
    return f"{kept.dimension}{'!' * kept.exclude}{sign}{','.join(map(str, values))}"


def _test(test, main=None):
    if test.kind == "any_threshold":
        return f"{'!' * test.exclude}({' or '.join(' '.join(map(_test, each)) for each in test.options)})"
    return f"{'' if test.metric == main else _figure(test.metric)}{test.operator}{_figure(test.value)}"


def _ranking(ranking, main=None):
    if not ranking:
        return None
    size = f"{ranking.fraction:.0%}" if ranking.fraction else ranking.limit or ""
    within = f"/{ranking.within}" if ranking.within else ""
    by = "" if ranking.metric == main else f":{_figure(ranking.metric)}"
    return f"{'top' if ranking.descending else 'bottom'}{size}{within}{by}"
