-- How the text of a cell becomes a value. Each gives NULL for text that it cannot read.
-- `list_transform([x], lambda name: ...)[1]` computes x once and names it.

CREATE OR REPLACE TEMP MACRO narrow(t) AS
    lower(translate(t, '０１２３４５６７８９．，：／（）％＋－−–—', '0123456789.,:/()%+----'));

CREATE OR REPLACE TEMP MACRO digits_of(t, comma) AS CASE
    WHEN regexp_full_match(t, '[1-9]\d{0,2}[.,]\d{3}') AND contains(t, ',') = comma THEN replace(t, ',', '.')
    WHEN regexp_full_match(t, '[1-9]\d{0,2}[.,]\d{3}') THEN translate(t, '.,', '')
    WHEN regexp_full_match(t, '\d*\.?\d*(e[-+]?\d+)?') THEN t
    WHEN regexp_full_match(t, '[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?') THEN replace(t, ',', '')
    WHEN regexp_full_match(t, '(\d{1,3}(\.\d{3})+|\d*)(,\d+)?') THEN translate(t, ',.', '.')
END;

-- 3200(含外卖) is 3200. A remark that could change the figure, such as (未付) or (万), leaves it unreadable.
CREATE OR REPLACE TEMP MACRO without_remark(t) AS regexp_replace(t, '\([^ -~退未欠赊废万千亿]+\)$', '');

-- 3块5 is 3.5, and the dash of 12.- is no minus.
CREATE OR REPLACE TEMP MACRO spoken_cents(t) AS
    regexp_replace(regexp_replace(t, '(\d)[块元](\d\d?)[角毛]?$', '\1.\2'), '[.,]-$', '');

-- Any two or three letters before an amount with cents are its currency.
-- No scale is tried first, so that the k of 2kg and the 千 of 2千克 belong to the unit.
CREATE OR REPLACE TEMP MACRO written_number(t, comma) AS list_transform(
    [regexp_extract(
        regexp_replace(
            regexp_replace(spoken_cents(without_remark(narrow(t))), '^[a-z]{2,3}\.? ([\d,]+\.\d\d)$', '\1'),
            '[\s\pZ\p{Cf}\p{Sc}''’`="]|^约|人民币|元|圆|円|块|[acrs]\$|rs\.?|inr|rmb|cny|usd|eur|gbp|[achnst]{1,2}d|chf|jpy|krw|mop|myr|idr|rp\.?|php|thb|vnd|aed|sar|egp|pkr|bdt|lkr|zar|ngn|gh[cs]|kes|ksh|hk|nt|us|rm|kr', '', 'g'
        ),
        '^(\(-?|[-+]?)([\d.,]+(?:e[-+]?\d+)?)(|万|w|亿|千|k|%|折)(?:[件个份瓶杯盒包袋箱支条只台双套张斤升次单笔人罐片㎡]|人次|公斤|千克|克|毫升|[两根颗粒块把桶听扎勺枚]|平方?米|k?g|m?l|oz|lbs?|pcs?|ea|x|m2|m²)?(\)|-|cr|)$',
        ['before', 'digits', 'scale', 'after']
    )],
    lambda part: CASE WHEN starts_with(part.before, '(') = (part.after = ')') THEN try_cast(
        try_cast(digits_of(part.digits, comma) AS DECIMAL(28, 8))
        * CASE part.scale WHEN '万' THEN 10000 WHEN 'w' THEN 10000 WHEN '亿' THEN 100000000 WHEN '千' THEN 1000 WHEN 'k' THEN 1000
                          WHEN '%' THEN 0.01 WHEN '折' THEN if(regexp_full_match(part.digits, '\d[1-9]'), 0.01, 0.1)
                          ELSE 1 END::DECIMAL(12, 2)
        * if(part.before IN ('', '+') AND part.after = '', 1, -1)
        AS DECIMAL(18, 6)
    ) END
)[1];

-- `comma` says that the file's decimal mark is a comma. It matters only for 1,234 and 1.234.
CREATE OR REPLACE TEMP MACRO number_of(t, comma) AS coalesce(
    CASE WHEN NOT comma THEN try_cast(t AS DECIMAL(18, 6)) END,
    CASE WHEN t IS NOT NULL THEN written_number(t, comma) END,
    -- A ledger adds a late sale to the day's figure: 6120+176.
    CASE WHEN regexp_full_match(t, '\d+(\.\d\d?)?(\+\d+(\.\d\d?)?)+')
        THEN try_cast(list_sum(split(t, '+')::DOUBLE[]) AS DECIMAL(18, 6)) END
);

-- A date and time without the time, which leaves few enough different texts to read one by one.
CREATE OR REPLACE TEMP MACRO day_text(t) AS CASE
    WHEN regexp_full_match(t, '\d{5}[.,]\d+') THEN t[:5]
    WHEN regexp_full_match(t, '(19|20)\d{6}[ T]?\d{4}(\d\d)?') THEN t[:8]
    WHEN regexp_full_match(t, '1\d{9}(\d{3})?') THEN to_timestamp(t[:10]::BIGINT)::DATE::VARCHAR
    -- The year may come after the time: Tue Mar 07 10:00:00 CST 2026.
    WHEN regexp_matches(t, '\d:\d\d.*[ /.-](19|20)\d\d$')
        THEN trim(regexp_replace(narrow(t), '\d\d?:[\d:]+(\s*[ap]m)?,?( ([a-z]{1,2}[sd]t|utc|gmt\S*|[-+]\d{4}))?', ''))
    WHEN regexp_matches(t, '^\d+[-/]\d+[-/]\d+ \d\d?\.\d\d') THEN split_part(t, ' ', 1)
    ELSE regexp_replace(narrow(t), '(t|\s*(上午|下午|中午|晚上|凌晨|早上)?\s*)(\d{1,2}[:时点]|\s\d{1,2}h\d\d).*', '')
END;

CREATE OR REPLACE TEMP MACRO written_clock(t) AS list_transform(
    [regexp_extract(t, '(\d{1,2})(?:[:时点h](\d\d?)?(?:[:分](\d\d?))?|\s*[ap]m)', ['hour', 'minute', 'second'])],
    lambda part: to_seconds(
        CASE WHEN regexp_matches(t, '\d\s*p\.?m|下午|晚上|中午 ?0?[12]\D') THEN try_cast(part.hour AS INTEGER) % 12 + 12
             WHEN regexp_matches(t, '\d\s*a\.?m|上午|凌晨') THEN try_cast(part.hour AS INTEGER) % 12
             WHEN try_cast(part.hour AS INTEGER) < 48 THEN try_cast(part.hour AS INTEGER) END * 3600
        + coalesce(try_cast(part.minute AS INTEGER), 0) * 60 + coalesce(try_cast(part.second AS INTEGER), 0)
    )
)[1];

-- The time of day that follows a date.
CREATE OR REPLACE TEMP MACRO clock_after_day(t) AS CASE
    WHEN regexp_full_match(t, '(\d{5}|0)[.,]\d+')
        THEN to_seconds(least(round(replace(t, ',', '.')::DOUBLE % 1 * 86400), 86399))
    WHEN regexp_full_match(t, '(19|20)\d{6}[ T]?\d{4}(\d\d)?')
        THEN written_clock(regexp_replace(t, '^\d{8}[ T]?(\d\d)(\d\d)', '\1:\2:'))
    WHEN regexp_full_match(t, '1\d{9}(\d{3})?') THEN written_clock(strftime(to_timestamp(t[:10]::BIGINT), '%H:%M:%S'))
    ELSE written_clock(regexp_replace(narrow(t), '([-/]\d+ \d\d?)\.(\d\d)', '\1:\2'))
END;

-- The time of day in a column of its own, where 9, 9-10, 930 and 093000 are times too.
CREATE OR REPLACE TEMP MACRO clock_of(t) AS CASE
    WHEN regexp_full_match(t, '\d{1,2}(\s*[-~]\s*\d{1,2}[时点]?)?') THEN written_clock(regexp_extract(t, '\d+') || ':')
    WHEN regexp_full_match(t, '\d{3,6}|\d\d?\.\d\d') AND NOT starts_with(t, '0.')
        THEN written_clock(regexp_replace(t, '^(\d\d?)\.?(\d\d)(\d\d)?$', '\1:\2:\3'))
    ELSE clock_after_day(t)
END;
