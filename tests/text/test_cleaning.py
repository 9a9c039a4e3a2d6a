import pytest

from escr_jax.text.cleaning import clean_first_sentence

BODY = "Weavers blocked the river road on Monday."


@pytest.mark.parametrize(
    "noise",
    [
        "Weavers block road 10th April 2011 05:14 AM ELVANPUR : ",
        "Strike goes on 2nd May 2012 11:40 PM NEW TESSICK: ",
        "Weavers block road Published: 21st June 2014 06:00 AM | "
        "Last Updated: 22nd June 2014 01:10 AM ",
        "Road blocked | Orsa News TNN | Jul 5, 2012, 02.14 AM IST ORSA: ",
        "ORSA, June 12, 2010 00:00 IST ",
        "Road blocked - Orsa Express Agencies : Orsa , Tue Mar 05 2013 , 14:05 hrs ",
        "Updated: March 3, 2019 ",
        "2020-01-31 08:15:00 GMT - ",
        "Road blocked 11 / 30 / 09 05 : 40 PM ET ",
    ],
)
def test_titles_and_timestamps_go(noise):
    assert clean_first_sentence(noise + BODY) == BODY


@pytest.mark.parametrize(
    "sentence",
    [
        BODY,
        "On 10th April 2011 05:14 AM Orsa police found the banners.",
        "On April 10, 2011, 5:14 AM, police found the banners.",
        "The blast on 10 April 2011 at 5:14 am killed three people.",
        "The march of 3 May 2012 11:00 was called off by its leaders.",
        "May 3, 2012 was the day that Orsa rose.",
        "A report published on March 3, 2019 Orsa officials dispute says otherwise.",
        "Published on March 3, 2019, the report blames the mayor.",
        "The minister said: Workers must return by 10:30 AM on Friday.",
        "UNION: We will not go back.",
        "Weavers block road 10th April 2011 05:14 AM",
        "",
    ],
)
def test_ordinary_sentences_stay(sentence):
    assert clean_first_sentence(sentence) == sentence
