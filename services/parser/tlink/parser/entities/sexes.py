"""First names and nouns that English uses almost only for men, or almost only for women."""

_MALE = """aaron abraham adam ahmed alan albert alexander alfred allen andrew andy anthony antonio
arnold arthur barry ben benjamin bernard bill bob brad bradley brian bruce carl carlos charles
christopher clarence craig dan daniel dave david dennis derek dick don donald doug douglas earl ed
eddie edgar edmund edward edwin eric ernest eugene francisco frank fred frederick gary geoffrey
george gerald giovanni glenn gordon graham greg gregory hans harold harry henry herbert howard hugh
ian isaac ivan jack jacob jacques james jason jeff jeffrey jeremy jerry jim jimmy joe joel johann
john johnny jon jonathan jorge jose joseph josh joshua juan justin karl keith ken kenneth kevin kurt
larry lawrence leo leon leonard lloyd louis luis luke manuel marc marco mario mark martin marvin
matt matthew michael miguel mike mohammed muhammad nathan neil nicholas nick norman oliver omar
oscar otto patrick paul pedro pete peter phil philip phillip pierre rafael ralph ray raymond richard
rick rob robert roberto rod roger ron ronald roy russell ryan samuel scott sean simon stanley
stephen steve steven stuart ted theodore thomas tim timothy todd tom tony victor vince vincent
vladimir walter warren wayne william
boy boyfriend brother businessman chairman dad duke emperor father gentleman grandfather grandson
guy husband king lord male man monk nephew policeman pope priest prince son spokesman uncle
widower"""
_FEMALE = """abigail agnes alice alicia alison amanda amy ana andrea angela ann anna anne annie
barbara beatrice becky beth betty brenda carmen carol caroline carolyn catherine cathy charlotte
cheryl christina christine cindy claire clara cynthia debbie deborah debra denise diana diane donna
doris dorothy edith eileen elaine eleanor elena elisabeth elizabeth ellen emily emma eva evelyn
fatima fiona florence frances gloria grace hannah heather helen hillary irene isabel isabella
jacqueline jane janet janice jennifer jenny jessica jill joan joanna joanne joyce judith judy julia
julie karen kate katherine kathleen kathryn kathy katie kay kimberly laura lauren linda lisa lois
lori louise lucy lydia margaret maria marie marilyn martha mary maureen megan melissa michelle molly
mona monica nancy natalie nicole nina norma olga olivia pam pamela patricia paula peggy priya rachel
rebecca rita rosa rose ruth sally samantha sandra sara sarah sharon sheila shelley shirley sofia
sophia sophie stephanie sue susan suzanne sylvia tanya teresa theresa tina valerie vanessa victoria
virginia wendy
actress aunt chairwoman daughter duchess empress female girl girlfriend granddaughter grandmother
lady mom mother mum niece nun princess queen sister spokeswoman widow wife woman"""

FEMALE_CHANCES = dict.fromkeys(_MALE.split(), 0.01) | dict.fromkeys(_FEMALE.split(), 0.99)
"""The chance that the word is used of a woman."""
